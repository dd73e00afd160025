package dev.belfry.templates.syntax;

import dev.belfry.templates.values.Description;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.Texts;
import dev.belfry.text.InvalidValue;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits a template into text and tags, and nests the tags. */
public final class TemplateParser {
  private static final int MAX_NESTING = 50;
  private static final Pattern OPENER = Pattern.compile("\\{[{%]|(?<!\\$)\\{#");
  private static final Pattern END_OF_RAW = Pattern.compile("\\{%([-+]?)\\s*+endraw\\s*+([-+]?)%}");

  /** A tag that divides or ends a block, with its name taken. */
  private record Closing(String name, Lexer lexer) {}

  private record Block(List<Statement> body, Closing closing) {}

  private final String source;
  private final Matcher opener;
  private int at;

  private TemplateParser(String source) {
    this.source = source;
    this.opener = OPENER.matcher(source);
  }

  /** Whether it has a tag or a comment. Bash's <code>${#name}</code> is neither. */
  public static boolean hasSyntax(String source) {
    return source.indexOf('{') >= 0 && OPENER.matcher(source).find();
  }

  public static List<Statement> parse(String source) {
    List<Statement> body = new ArrayList<>();
    Closing stray = new TemplateParser(source).statements(body, 0);
    if (stray != null) {
      throw stray.lexer().error("nothing before it is open", null);
    }
    return body;
  }

  /** Reads up to a tag that belongs to an outer block, or to the end. */
  private @Nullable Closing statements(List<Statement> body, int nesting) {
    while (opener.find(at)) {
      int start = opener.start();
      char mark = start + 2 < source.length() ? source.charAt(start + 2) : ' ';
      text(body, start, mark == '-');
      int inside = start + (mark == '-' || mark == '+' ? 3 : 2);
      char kind = source.charAt(start + 1);
      if (kind == '#') {
        comment(start, inside);
        continue;
      }
      var lexer = new Lexer(source, start, inside, kind == '{' ? "}}" : "%}");
      try {
        String name = kind == '{' ? "" : lexer.expect(Token.Kind.NAME, "a tag").text();
        if (List.of("elif", "else", "endif", "endfor").contains(name)) {
          return new Closing(name, lexer);
        }
        tag(name, lexer, body, nesting + 1);
      } catch (Fault fault) {
        throw lexer.error(fault.problem(Description::of), fault.remedy());
      }
    }
    text(body, source.length(), false);
    return null;
  }

  private void tag(String name, Lexer lexer, List<Statement> body, int nesting) {
    if (nesting > MAX_NESTING) {
      throw lexer.error("tags are nested deeper than the limit of " + MAX_NESTING, null);
    }
    switch (name) {
      case "" -> body.add(new Statement.Print(whole(lexer, true)));
      case "if" -> body.add(conditional(lexer, nesting));
      case "for" -> body.add(loop(lexer, nesting));
      case "set" -> {
        Statement.Target target = target(lexer);
        if (!lexer.take("=")) {
          throw lexer.error(
              "set takes a name, = and a value, and has no block form", "join text with ~");
        }
        body.add(new Statement.Assign(target, whole(lexer, true)));
      }
      case "raw" -> raw(lexer, body);
      default ->
          throw lexer.error(
              "templates have no {% " + name + " %}", "the tags are if, for, set and raw");
    }
  }

  private Statement conditional(Lexer opening, int nesting) {
    List<Statement.Branch> branches = new ArrayList<>();
    var next = new Closing("if", opening);
    while (!next.name().equals("endif")) {
      boolean isElse = next.name().equals("else");
      Expression condition = isElse ? always(next.lexer()) : whole(next.lexer(), false);
      Block block =
          block(opening, nesting, isElse ? List.of("endif") : List.of("endif", "elif", "else"));
      branches.add(new Statement.Branch(condition, block.body()));
      next = block.closing();
    }
    close(next.lexer());
    return new Statement.If(branches);
  }

  private Statement loop(Lexer opening, int nesting) {
    Statement.Target target = target(opening);
    opening.expect("in");
    Expression items = new ExpressionParser(opening).tuple(false);
    Expression filter = opening.take("if") ? whole(opening, true) : always(opening);
    Block body = block(opening, nesting, List.of("endfor", "else"));
    close(body.closing().lexer());
    List<Statement> otherwise = List.of();
    if (body.closing().name().equals("else")) {
      Block last = block(opening, nesting, List.of("endfor"));
      close(last.closing().lexer());
      otherwise = last.body();
    }
    return new Statement.For(target, items, filter, body.body(), otherwise);
  }

  /** The first of the endings is the one that closes it for good. */
  private Block block(Lexer opening, int nesting, List<String> endings) {
    List<Statement> body = new ArrayList<>();
    Closing closing = statements(body, nesting);
    if (closing == null || !endings.contains(closing.name())) {
      throw opening.error("nothing closes it with {% " + endings.get(0) + " %}", null);
    }
    return new Block(body, closing);
  }

  private static Statement.Target target(Lexer lexer) {
    boolean bracketed = lexer.take("(");
    List<String> names = new ArrayList<>();
    do {
      String name = lexer.expect(Token.Kind.NAME, "a name").text();
      if (ExpressionParser.isConstant(name) || List.of("loop", "macros", "range").contains(name)) {
        throw lexer.error(name + " cannot be given a value", null);
      }
      names.add(name);
    } while (lexer.take(","));
    if (bracketed) {
      lexer.expect(")");
    }
    return new Statement.Target(names, names.size() > 1);
  }

  private void raw(Lexer lexer, List<Statement> body) {
    close(lexer);
    Matcher end = END_OF_RAW.matcher(source);
    if (!end.find(at)) {
      throw lexer.error("nothing closes it with {% endraw %}", null);
    }
    text(body, end.start(), end.group(1).equals("-"));
    resumeAt(end.end(), end.group(2).equals("-"));
  }

  private void comment(int start, int inside) {
    int end = source.indexOf("#}", inside);
    if (end < 0) {
      throw new InvalidValue(
          "in " + new Span(source, start, source.length()) + ": nothing closes the comment with #}",
          Lexer.RAW_HINT);
    }
    resumeAt(end + 2, end > inside && source.charAt(end - 1) == '-');
  }

  /** The rest of the tag, as one expression. */
  private Expression whole(Lexer lexer, boolean mayHaveIf) {
    Expression expression = new ExpressionParser(lexer).tuple(mayHaveIf);
    close(lexer);
    return expression;
  }

  /** Closes a tag that has no condition. */
  private Expression always(Lexer lexer) {
    close(lexer);
    return new ExpressionParser(lexer).constant(true);
  }

  private void close(Lexer lexer) {
    Token end = lexer.expect(Token.Kind.END, "its end");
    resumeAt(end.end(), end.text().startsWith("-"));
  }

  private void resumeAt(int place, boolean strips) {
    at = place;
    while (strips && at < source.length() && Texts.isSpace(source.charAt(at))) {
      at++;
    }
  }

  private void text(List<Statement> body, int end, boolean strips) {
    String text = source.substring(at, end);
    String kept = strips ? Texts.stripEnd(text, Texts::isSpace) : text;
    if (!kept.isEmpty()) {
      body.add(new Statement.Text(kept));
    }
  }
}
