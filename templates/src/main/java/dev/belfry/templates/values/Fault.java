package dev.belfry.templates.values;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What stops an expression. It keeps the values at fault, so that whoever knows which of them are
 * secret, or only samples, can decide what to say.
 */
public final class Fault extends RuntimeException {
  /** What would have to differ for the expression to work. */
  public enum Kind {
    /** No other value of the same type would do. */
    TYPE,
    VALUE,
    LIMIT
  }

  private static final long serialVersionUID = 1L;

  private final Kind kind;
  private final String pattern;
  private final transient List<Object> culprits;
  private @Nullable String hint;

  private Fault(Kind kind, String pattern, Object... culprits) {
    super(pattern, null, false, false);
    this.kind = kind;
    this.pattern = pattern;
    this.culprits = List.of(culprits);
  }

  /** Each {@code <>} in the pattern stands for the next culprit. */
  public static Fault type(String pattern, Object... culprits) {
    return new Fault(Kind.TYPE, pattern, culprits);
  }

  public static Fault value(String pattern, Object... culprits) {
    return new Fault(Kind.VALUE, pattern, culprits);
  }

  public static Fault limit(String message) {
    return new Fault(Kind.LIMIT, message);
  }

  public static Fault expected(String what, Object found) {
    Fault fault = type("expected " + what + ", but found <>", found);
    if (found instanceof Generator) {
      return fault.hint("add | list");
    }
    if (found instanceof Words || Encoded.is(found, Encoding.PATH)) {
      return fault.hint("words and path must be the last filter");
    }
    return found == Undefined.NO_ELSE ? fault.hint("give the if an else") : fault;
  }

  public Fault hint(String text) {
    hint = text;
    return this;
  }

  public Kind kind() {
    return kind;
  }

  public List<Object> culprits() {
    return culprits;
  }

  public @Nullable String remedy() {
    return hint;
  }

  public String problem(Function<Object, String> describe) {
    String[] stretches = pattern.split("<>", culprits.size() + 1);
    var problem = new StringBuilder(stretches[0]);
    for (int index = 1; index < stretches.length; index++) {
      problem.append(describe.apply(culprits.get(index - 1))).append(stretches[index]);
    }
    return problem.toString();
  }
}
