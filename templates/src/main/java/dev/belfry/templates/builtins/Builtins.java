package dev.belfry.templates.builtins;

import dev.belfry.templates.values.Fault;
import dev.belfry.text.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds a builtin by the name that a template uses. */
public final class Builtins {
  private static final Map<String, Builtin> FILTERS =
      byName(
          ListFilters.ALL,
          MarkupFilters.ALL,
          NumberFilters.ALL,
          SortingFilters.ALL,
          TextFilters.ALL,
          TimeFunctions.FILTERS,
          ValueFilters.ALL);
  private static final Map<String, Builtin> TESTS = byName(Tests.ALL);
  private static final Map<String, Builtin> METHODS =
      byName(TextMethods.ALL, CollectionMethods.METHODS, TimeFunctions.METHODS);
  private static final Map<String, Builtin> FUNCTIONS =
      byName(CollectionMethods.FUNCTIONS, TimeFunctions.MACROS);

  private static final Map<String, String> AIRFLOW_HINTS =
      Map.of(
          "xcom_pull", "use outputs.<task>.<key>",
          "date", "use | ds",
          "to_date_string", "use | ds",
          "add", "use + macros.timedelta(days=1)",
          "subtract", "use - macros.timedelta(days=1)",
          "in_timezone", "ds and ts are already in the DAG's zone",
          "ts", "use .isoformat()");

  private Builtins() {}

  public static Builtin filter(String name) {
    if (name.equals("safe")) {
      throw Fault.type("templates have no filter 'safe', because a value always stays text");
    }
    return find("filter", FILTERS, name);
  }

  public static Builtin test(String name) {
    return find("test", TESTS, name);
  }

  public static Builtin method(String name) {
    return find("method", METHODS, name);
  }

  public static Builtin function(String name) {
    return find("function", FUNCTIONS, name);
  }

  public static boolean isMethod(String name) {
    return METHODS.containsKey(name);
  }

  static boolean isFilter(String name) {
    return FILTERS.containsKey(name);
  }

  static boolean isTest(String name) {
    return TESTS.containsKey(name);
  }

  /** Whether it deals with a subject that is missing. */
  public static boolean guards(Builtin builtin) {
    return switch (builtin.name()) {
      case "default", "d", "defined", "undefined" -> true;
      default -> false;
    };
  }

  /** Whatever lies below a missing value is missing too, so one default covers a whole path. */
  static boolean acceptsMissing(Builtin builtin) {
    return guards(builtin) || builtin.equals(Subscripts.GET);
  }

  /** Whether Jinja's result counts as escaped if the subject does. */
  static boolean keepsMarkup(Builtin builtin) {
    return switch (builtin.name()) {
      case "string", "upper", "lower", "capitalize", "trim", "center", "truncate", "indent" -> true;
      case "[]", "[:]", "last", "random", "reverse" -> true;
      default -> false;
    };
  }

  /** Whether a sample of its subject says nothing of its result. */
  public static boolean isOpaque(Builtin builtin) {
    return builtin.name().equals("fromjson") || builtin.name().equals("random");
  }

  private static Builtin find(String kind, Map<String, Builtin> known, String name) {
    Builtin builtin = known.get(name);
    if (builtin == null) {
      Fault fault = Fault.type("templates have no " + kind + " '" + name + "'");
      throw Optional.ofNullable(AIRFLOW_HINTS.get(name))
          .or(() -> Spelling.hint(name, known.keySet()))
          .map(fault::hint)
          .orElse(fault);
    }
    return builtin;
  }

  @SafeVarargs
  private static Map<String, Builtin> byName(List<Builtin>... lists) {
    Map<String, Builtin> builtins = new TreeMap<>();
    for (List<Builtin> list : lists) {
      list.forEach(builtin -> builtins.put(builtin.name(), builtin));
    }
    return builtins;
  }
}
