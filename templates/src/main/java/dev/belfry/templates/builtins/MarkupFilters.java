package dev.belfry.templates.builtins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.templates.values.Encoded;
import dev.belfry.templates.values.Encoding;
import dev.belfry.templates.values.Fault;
import dev.belfry.templates.values.JsonText;
import dev.belfry.templates.values.None;
import dev.belfry.templates.values.Printing;
import dev.belfry.templates.values.Sequence;
import dev.belfry.templates.values.Texts;
import dev.belfry.templates.values.Values;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jsoup.parser.Parser;

/** Filters that write or read HTML, URLs and JSON. */
final class MarkupFilters {
  private static final Builtin ESCAPE = Builtin.of("escape", MarkupFilters::escapeOnce);
  private static final Pattern NOT_IN_A_NAME = Pattern.compile("[\\s/>=]");

  static final List<Builtin> ALL =
      List.of(
          ESCAPE,
          ESCAPE.named("e"),
          Builtin.of("forceescape", MarkupFilters::escapeAgain),
          Builtin.of("striptags", MarkupFilters::stripTags),
          Builtin.of("xmlattr(autospace?)", MarkupFilters::attributes),
          Builtin.of("urlencode", MarkupFilters::urlEncode),
          Builtin.of(
              "urlize(trim_url_limit?, nofollow?, target?, rel?)",
              call -> new Encoded(new Links(call).write(), Encoding.ELEMENTS)),
          Builtin.of("tojson(indent?)", MarkupFilters::toJson));

  private MarkupFilters() {}

  static String escape(String text) {
    return StringUtils.replaceEach(
        text,
        new String[] {"&", "<", ">", "\"", "'"},
        new String[] {"&amp;", "&lt;", "&gt;", "&#34;", "&#39;"});
  }

  /** The text of a value that is escaped already, or else the value escaped. */
  static String escaped(Call call, Object value) {
    if (Encoded.is(value, Encoding.HTML) || Encoded.is(value, Encoding.JSON)) {
      return Values.text(value);
    }
    return call.print(escape(Values.isText(value) ? Values.plainText(value) : call.print(value)));
  }

  private static Object escapeOnce(Call call) {
    return Encoded.is(call.subject(), Encoding.JSON)
        ? call.subject()
        : new Encoded(escaped(call, call.subject()), Encoding.HTML);
  }

  private static Object escapeAgain(Call call) {
    return new Encoded(call.print(escape(call.printed())), Encoding.HTML);
  }

  private static String stripTags(Call call) {
    String text = without("<", ">", without("<!--", "-->", call.printed()));
    return Parser.unescapeEntities(
        String.join(" ", Texts.words(text, Texts::isSpace, -1, call.budget())), false);
  }

  private static String without(String opener, String closer, String text) {
    var out = new StringBuilder();
    int done = 0;
    for (int start = text.indexOf(opener); start >= 0; start = text.indexOf(opener, done)) {
      int end = text.indexOf(closer, start);
      if (end < 0) {
        break;
      }
      out.append(text, done, start);
      done = end + closer.length();
    }
    return out.append(text, done, text.length()).toString();
  }

  private static Object attributes(Call call) {
    List<String> attributes = new ArrayList<>();
    for (Object item : Values.pairs(call.subject(), call.budget())) {
      var pair = (Sequence) item;
      if (NOT_IN_A_NAME.matcher(Values.text(pair.get(0))).find()) {
        throw Fault.value("<> cannot be the name of an attribute", pair.get(0));
      }
      if (pair.get(1) != None.NONE) {
        attributes.add(escaped(call, pair.get(0)) + "=\"" + escaped(call, pair.get(1)) + "\"");
      }
    }
    String space = call.flag("autospace", true) && !attributes.isEmpty() ? " " : "";
    return new Encoded(space + call.join(" ", attributes), Encoding.ELEMENTS);
  }

  /** Text keeps its slashes. A mapping, or a list of pairs, becomes a query. */
  private static Object urlEncode(Call call) {
    Object subject = call.subject();
    if (Values.isText(subject) || !Values.isIterable(subject)) {
      return new Encoded(
          inQuery(call, subject).replace("+", "%20").replace("%2F", "/"), Encoding.URL);
    }
    List<String> parameters = new ArrayList<>();
    for (Object item :
        subject instanceof Map<?, ?> ? Values.pairs(subject, call.budget()) : call.items()) {
      List<Object> pair = Values.items(item, call.budget());
      if (pair.size() != 2) {
        throw Fault.expected("a name and a value", item);
      }
      parameters.add(inQuery(call, pair.get(0)) + "=" + inQuery(call, pair.get(1)));
    }
    return new Encoded(call.join("&", parameters), Encoding.URL);
  }

  private static String inQuery(Call call, Object value) {
    return call.print(
        URLEncoder.encode(call.print(value), UTF_8).replace("*", "%2A").replace("%7E", "~"));
  }

  private static Object toJson(Call call) {
    String indent =
        call.optional("indent")
            .map(width -> TextFilters.indentOf(width, call.budget()))
            .orElse(null);
    return new Encoded(
        new JsonText(new Printing(call.budget()), JsonText.Style.JINJA, indent)
            .write(call.subject()),
        Encoding.JSON);
  }
}
