package dev.belfry.templates.builtins;

import dev.belfry.templates.values.Texts;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The filter {@code urlize}: escapes text, and makes links of the addresses in it. */
final class Links {
  private static final int MAX_ADDRESS_CHARS = 2048;
  private static final int MAX_HOST = 300;

  private static final Pattern WORD = Pattern.compile("(?U)\\S++");
  private static final Pattern OPENING = Pattern.compile("(?:\\(|&lt;)*+");
  private static final List<String> CLOSINGS = List.of(")", ".", ",", "&gt;");
  private static final Pattern ORIGIN = Pattern.compile("(?i)(?:https?://)?[^/?#]*+");
  private static final Pattern SITE =
      Pattern.compile(
          "(?iU)(?:"
              + String.join(
                  "|",
                  "(?:https?://|www\\.)(?:[\\w%-]++\\.)*(?:[a-z]{2,63}|xn--[\\w%]{2,59})",
                  "(?:[\\w%-]{2,63}+\\.)+(?:com|net|int|edu|gov|org|info|mil)",
                  "https?://(?:\\d{1,3}(?:\\.\\d{1,3}){3}|\\[[\\da-f]{0,4}:[\\da-f]{0,4}:[\\da-f:]*+])")
              + ")(?::\\d{1,5})?");
  private static final Pattern MAILBOX = Pattern.compile("(?U)\\S+@\\w[\\w.-]*\\.\\w+");

  private final Call call;
  private final String attributes;

  Links(Call call) {
    this.call = call;
    Set<String> relations = new TreeSet<>(Set.of("noopener"));
    relations.addAll(
        Texts.words(call.print(call.argument("rel")), Texts::isSpace, -1, call.budget()));
    if (call.flag("nofollow", false)) {
      relations.add("nofollow");
    }
    String target = MarkupFilters.escaped(call, call.argument("target"));
    this.attributes =
        " rel=\""
            + MarkupFilters.escape(String.join(" ", relations))
            + "\""
            + (target.isEmpty() ? "" : " target=\"" + target + "\"");
  }

  String write() {
    String text = MarkupFilters.escaped(call, call.subject());
    call.budget().spend(text.length());
    var out = new StringBuilder();
    int done = 0;
    for (Matcher word = WORD.matcher(text); word.find(); done = word.end()) {
      out.append(text, done, word.start());
      call.budget()
          .append(
              out, word.group().length() > MAX_ADDRESS_CHARS ? word.group() : linked(word.group()));
    }
    return out.append(text, done, text.length()).toString();
  }

  /** Punctuation around an address is not part of it, unless it closes a bracket inside. */
  private String linked(String word) {
    int start = lengthOf(OPENING, word);
    int end = word.length();
    for (int before = -1; before != end; ) {
      before = end;
      for (String closing : CLOSINGS) {
        end -=
            end - closing.length() >= start && word.startsWith(closing, end - closing.length())
                ? closing.length()
                : 0;
      }
    }
    end = balanced(word, start, balanced(word, start, end, "(", ")"), "&lt;", "&gt;");
    return word.substring(0, start) + link(word.substring(start, end)) + word.substring(end);
  }

  private static int balanced(String word, int start, int end, String opener, String closer) {
    String address = word.substring(start, end);
    int opened = StringUtils.countMatches(address, opener);
    int moved = end;
    if (opened > StringUtils.countMatches(address, closer)) {
      for (int count = 0; count < opened && word.indexOf(closer, moved) >= 0; count++) {
        moved = word.indexOf(closer, moved) + closer.length();
      }
    }
    return moved;
  }

  private String link(String address) {
    String origin = address.substring(0, lengthOf(ORIGIN, address));
    if (origin.length() <= MAX_HOST && SITE.matcher(origin).matches()) {
      int most = Math.max(0, call.count("trim_url_limit", MAX_ADDRESS_CHARS));
      return anchor(
          (address.matches("https?://.*") ? "" : "https://") + address,
          attributes,
          Texts.head(address, most) + (Texts.length(address) > most ? "..." : ""));
    }
    boolean isMarked = address.startsWith("mailto:");
    String mailbox = isMarked ? address.substring("mailto:".length()) : address;
    boolean isPlausible =
        isMarked
            || !(address.startsWith("www.") || address.startsWith("@") || address.contains(":"));
    return isPlausible && mailbox.length() <= MAX_HOST && MAILBOX.matcher(mailbox).matches()
        ? anchor("mailto:" + mailbox, "", mailbox)
        : address;
  }

  private static String anchor(String address, String attributes, String text) {
    return "<a href=\"" + address + "\"" + attributes + ">" + text + "</a>";
  }

  private static int lengthOf(Pattern start, String text) {
    Matcher match = start.matcher(text);
    return match.lookingAt() ? match.end() : 0;
  }
}
