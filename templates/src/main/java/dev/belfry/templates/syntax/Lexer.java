package dev.belfry.templates.syntax;

import dev.belfry.templates.values.Texts;
import dev.belfry.text.InvalidValue;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the inside of one tag, a token at a time. */
final class Lexer {
  static final String RAW_HINT =
      "to keep braces as they are, put them between {% raw %} and {% endraw %}";

  private static final int MAX_BRACKETS = 50;
  private static final List<String> LONG_SIGNS = List.of("**", "//", "==", "!=", "<=", ">=");
  private static final String SIGNS = "+-*/%~[](){}<>=.:|,";
  private static final String DIGITS = "\\d[\\d_]*+";
  private static final Pattern DECIMAL =
      Pattern.compile("(?i)D(?:\\.D(?:e[-+]?D)?|e[-+]?D)".replace("D", DIGITS));
  private static final Pattern WHOLE =
      Pattern.compile("(?i)0[box][\\da-f_]++|[1-9][\\d_]*+|0[0_]*+");

  private final String source;
  private final int tagStart;
  private final String closer;
  private int at;
  private int brackets;
  private Token current;
  private @Nullable Token following;
  private int previousEnd;

  /** Starts behind the tag's opening characters. */
  Lexer(String source, int tagStart, int from, String closer) {
    this.source = source;
    this.tagStart = tagStart;
    this.closer = closer;
    this.at = from;
    this.current = read();
  }

  Token peek() {
    return current;
  }

  /** The token after the next one. */
  Token peekFurther() {
    if (following == null) {
      following = current.kind() == Token.Kind.END ? current : read();
    }
    return following;
  }

  Token take() {
    Token taken = current;
    previousEnd = taken.end();
    current = peekFurther();
    following = null;
    return taken;
  }

  boolean take(String word) {
    boolean found = current.is(word);
    if (found) {
      take();
    }
    return found;
  }

  void expect(String word) {
    if (!take(word)) {
      throw unexpected("'" + word + "'");
    }
  }

  Token expect(Token.Kind kind, String what) {
    if (current.kind() != kind) {
      throw unexpected(what);
    }
    return take();
  }

  /** From this place to the end of the last token that was taken. */
  Span since(int start) {
    return new Span(source, start, Math.max(start, previousEnd));
  }

  InvalidValue unexpected(String what) {
    String found = new Span(source, current.start(), current.end()).toString();
    return error("expected " + what + ", but found '" + found + "'", RAW_HINT);
  }

  InvalidValue error(String problem, @Nullable String hint) {
    int end = source.indexOf(closer, Math.max(tagStart + 2, at - closer.length()));
    return new InvalidValue(
        "in " + new Span(source, tagStart, end < 0 ? source.length() : end + 2) + ": " + problem,
        hint);
  }

  private Token read() {
    while (at < source.length() && Texts.isSpace(source.charAt(at))) {
      at++;
    }
    if (at == source.length()) {
      throw error("nothing closes it with " + closer, RAW_HINT);
    }
    char first = source.charAt(at);
    boolean isMarked = first == '-' || (first == '+' && closer.equals("%}"));
    if (brackets == 0 && source.startsWith(closer, at + (isMarked ? 1 : 0))) {
      return token(Token.Kind.END, at + (isMarked ? 3 : 2));
    }
    if (first == '\'' || first == '"') {
      return string(first);
    }
    if (first >= '0' && first <= '9') {
      return number();
    }
    if (first == '_' || Character.isUnicodeIdentifierStart(source.codePointAt(at))) {
      int end = at;
      while (end < source.length() && isInName(source.codePointAt(end))) {
        end = source.offsetByCodePoints(end, 1);
      }
      return token(Token.Kind.NAME, end);
    }
    return sign(first);
  }

  private static boolean isInName(int letter) {
    return Character.isUnicodeIdentifierPart(letter) && !Character.isIdentifierIgnorable(letter);
  }

  /** In {@code rows.0.1}, the digits are two indexes and no decimal. */
  private Token number() {
    Matcher decimal = DECIMAL.matcher(source).region(at, source.length());
    if (source.charAt(at - 1) != '.' && decimal.lookingAt()) {
      return token(Token.Kind.DECIMAL, decimal.end());
    }
    Matcher whole = WHOLE.matcher(source).region(at, source.length());
    return token(Token.Kind.WHOLE, whole.lookingAt() ? whole.end() : at + 1);
  }

  private Token sign(char first) {
    if (LONG_SIGNS.stream().anyMatch(sign -> source.startsWith(sign, at))) {
      return token(Token.Kind.SIGN, at + 2);
    }
    if (SIGNS.indexOf(first) < 0) {
      throw error(
          "'" + Character.toString(source.codePointAt(at)) + "' has no meaning here", RAW_HINT);
    }
    brackets += "([{".indexOf(first) >= 0 ? 1 : ")]}".indexOf(first) >= 0 ? -1 : 0;
    if (brackets > MAX_BRACKETS) {
      throw error("brackets are nested deeper than the limit of " + MAX_BRACKETS, null);
    }
    return token(Token.Kind.SIGN, at + 1);
  }

  private Token string(char quote) {
    int start = at++;
    var text = new StringBuilder();
    while (at < source.length() && source.charAt(at) != quote) {
      char letter = source.charAt(at++);
      text.append(letter == '\\' && at < source.length() ? escape() : letter);
    }
    if (at == source.length()) {
      throw error("nothing closes its text with " + quote, RAW_HINT);
    }
    return new Token(Token.Kind.STRING, text.toString(), start, ++at);
  }

  /** As in Python, an unknown escape stays as it was written. */
  private String escape() {
    char letter = source.charAt(at++);
    int simple = "\\'\"abfnrtv".indexOf(letter);
    if (simple >= 0) {
      return String.valueOf("\\'\"\7\b\f\n\r\t\13".charAt(simple));
    }
    if (letter >= '0' && letter <= '7') {
      at--;
      return character(8, 1, 3);
    }
    return switch (letter) {
      case '\n' -> "";
      case 'x' -> character(16, 2, 2);
      case 'u' -> character(16, 4, 4);
      case 'U' -> character(16, 8, 8);
      default -> {
        if (letter == 'N' || letter > '~') {
          throw error("text has no escape \\" + letter, "for a backslash, write two");
        }
        yield "\\" + letter;
      }
    };
  }

  private String character(int radix, int least, int most) {
    int start = at;
    while (at < Math.min(source.length(), start + most)
        && source.charAt(at) <= 'f'
        && Character.digit(source.charAt(at), radix) >= 0) {
      at++;
    }
    long code = at - start < least ? -1 : Long.parseLong(source, start, at, radix);
    if (code < 0 || code > Character.MAX_CODE_POINT) {
      throw error("an escape in its text names no character", "for a backslash, write two");
    }
    return Character.toString((int) code);
  }

  private Token token(Token.Kind kind, int end) {
    var token = new Token(kind, source.substring(at, end), at, end);
    at = end;
    return token;
  }
}
