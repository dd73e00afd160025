package dev.belfry.model.template;

import com.hubspot.jinjava.el.ExtendedSyntaxBuilder;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.filter.Filter;
import com.hubspot.jinjava.tree.ExpressionNode;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.tree.parse.ExpressionToken;
import dev.belfry.model.Limits;
import dev.belfry.model.text.InvalidValue;
import dev.belfry.model.text.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks a template without running it, and finds what it reads. */
final class JinjaSyntax {
  /** One would evaluate data, and the other promises that a value is not escaped. */
  private static final Set<String> REFUSED_FILTERS = Set.of("render", "safe");

  private static final Pattern FOR = Pattern.compile("(?s)(.+?)\\s+in\\s+(.+)");
  private static final Pattern SET = Pattern.compile("(?s)([^=]+)=(.+)");
  private static final String TEXT =
      "\\b(?:outputs|vars)(?:\\.[\\p{L}\\p{M}\\p{Nd}_]++|\\[[^\\]]*+])++(?!\\s*[|(])";

  /** The engine would join 10 and 1 into 101, and put 10 before 9. Strings are blanked first. */
  private static final Pattern TEXT_AS_NUMBER =
      Pattern.compile(
          TEXT
              + "\\s*+\\+(?!\\s*')|(?<!['\\s])\\s*+\\+\\s*+"
              + TEXT
              + "|"
              + TEXT
              + "\\s*+[<>]=?\\s*+"
              + TEXT);

  private static final String RAW_HINT =
      "to keep braces as they are, put them between {% raw %} and {% endraw %}";

  private final JinjavaInterpreter interpreter = Jinja.interpreter(Map.of());
  private final List<Reference> references = new ArrayList<>();
  private final Set<String> locals = new HashSet<>();

  private JinjaSyntax() {}

  static List<Reference> referencesIn(String source) {
    var syntax = new JinjaSyntax();
    JinjavaInterpreter.pushCurrent(syntax.interpreter);
    try {
      Node root = syntax.interpreter.parse(Jinja.protect(source));
      Jinja.requireNoErrors(syntax.interpreter);
      syntax.visit(root, 0);
    } finally {
      JinjavaInterpreter.popCurrent();
    }
    return syntax.references;
  }

  private void visit(Node node, int depth) {
    if (depth > Limits.NESTING) {
      throw new InvalidValue("the template is nested deeper than the limit of " + Limits.NESTING);
    }
    if (node instanceof ExpressionNode && node.getMaster() instanceof ExpressionToken token) {
      expression(token.getExpr());
    } else if (node instanceof TagNode tag) {
      if (tag.getName().equals("raw")) {
        return;
      }
      tag(tag.getName(), tag.getHelpers().strip());
    }
    node.getChildren().forEach(child -> visit(child, depth + 1));
  }

  private void tag(String name, String rest) {
    switch (name) {
      case "if", "elif" -> expression(rest);
      case "else" -> {}
      case "for" -> {
        locals.add("loop");
        assignment(FOR.matcher(rest), "{% for item in list %}");
      }
      case "set" -> assignment(SET.matcher(rest), "{% set name = value %}");
      default ->
          throw new InvalidValue(
              "templates have no {% " + name + " %}", "the tags are if, for, set and raw");
    }
  }

  private void assignment(Matcher match, String form) {
    if (!match.matches()) {
      throw new InvalidValue("expected the form " + form);
    }
    expression(match.group(2));
    Arrays.stream(match.group(1).split(",")).map(String::strip).forEach(locals::add);
  }

  private void expression(String text) {
    try {
      new ExtendedSyntaxBuilder(
              ExtendedSyntaxBuilder.Feature.METHOD_INVOCATIONS,
              ExtendedSyntaxBuilder.Feature.VARARGS)
          .build("#{" + text.strip() + "}");
    } catch (RuntimeException | StackOverflowError e) {
      throw new InvalidValue("'" + text.strip() + "' is not a Jinja expression", RAW_HINT);
    }
    if (TEXT_AS_NUMBER.matcher(Reference.withoutStrings(text)).find()) {
      throw new InvalidValue(
          "'" + text.strip() + "' adds or compares outputs or vars, which are text",
          "for numbers write | int or | float after each; to join text use ~, and to compare it | string");
    }
    Reference.in(text, this::requireFilter).stream()
        .filter(reference -> !locals.contains(reference.root()))
        .forEach(references::add);
  }

  private void requireFilter(String name) {
    if (REFUSED_FILTERS.contains(name)) {
      throw new InvalidValue(
          "templates have no filter '" + name + "', because a value always stays text");
    }
    if (interpreter.getContext().getFilter(name) == null) {
      throw new InvalidValue(
          "templates have no filter '" + name + "'",
          Spelling.hint(
                  name,
                  interpreter.getContext().getAllFilters().stream().map(Filter::getName).toList())
              .orElse(null));
    }
  }
}
