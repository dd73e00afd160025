package dev.belfry.templates.format;

import dev.belfry.templates.values.Budget;
import dev.belfry.templates.values.Texts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Fills lines as Python's {@code textwrap} does. */
public record WordWrap(int width, boolean breaksLongWords, boolean breaksAtHyphens, Budget budget) {
  private static final String SPACE = "[ \\t]";
  private static final String LETTER = "[^\\W\\d]";
  private static final String ENDS_WORD = "[\\w!\"'&.,?]";

  private static final String AT_SPACES =
      "(?<=" + SPACE + ")(?!" + SPACE + ")|(?<!" + SPACE + ")(?=" + SPACE + ")";
  private static final String AFTER_HYPHEN = "(?<=L{2}-|L-L-)(?=L-?L)".replace("L", LETTER);
  private static final String AROUND_DASH =
      "(?<=" + ENDS_WORD + ")(?=-{2,}+\\w)|(?=\\w)(?<=" + ENDS_WORD + "-{2,80})";

  private static final Pattern BETWEEN_WORDS = Pattern.compile(AT_SPACES);
  private static final Pattern BETWEEN_PARTS =
      Pattern.compile("(?U)" + String.join("|", AT_SPACES, AFTER_HYPHEN, AROUND_DASH));

  public List<String> lines(String paragraph) {
    budget.spend(paragraph.length());
    Deque<String> chunks =
        new ArrayDeque<>(
            List.of((breaksAtHyphens ? BETWEEN_PARTS : BETWEEN_WORDS).split(paragraph)));
    List<String> lines = new ArrayList<>();
    while (!chunks.isEmpty()) {
      if (!lines.isEmpty() && isBlank(chunks.getFirst())) {
        chunks.removeFirst();
      }
      List<String> line = fill(chunks);
      if (!line.isEmpty() && isBlank(line.get(line.size() - 1))) {
        line.remove(line.size() - 1);
      }
      if (!line.isEmpty()) {
        lines.add(String.join("", line));
      }
    }
    return lines;
  }

  private List<String> fill(Deque<String> chunks) {
    List<String> line = new ArrayList<>();
    int room = width;
    while (!chunks.isEmpty() && Texts.length(chunks.getFirst()) <= room) {
      room -= Texts.length(chunks.getFirst());
      line.add(chunks.removeFirst());
    }
    if (!chunks.isEmpty()
        && Texts.length(chunks.getFirst()) > width
        && (breaksLongWords || line.isEmpty())) {
      String word = chunks.removeFirst();
      budget.spendOnText(word.length());
      String head = breaksLongWords ? headOf(word, room) : word;
      line.add(head);
      if (head.length() < word.length()) {
        chunks.addFirst(word.substring(head.length()));
      }
    }
    return line;
  }

  private String headOf(String word, int room) {
    String head = Texts.head(word, room);
    int hyphen = breaksAtHyphens ? head.lastIndexOf('-') : -1;
    return hyphen > 0 && !StringUtils.containsOnly(head.substring(0, hyphen), '-')
        ? head.substring(0, hyphen + 1)
        : head;
  }

  private static boolean isBlank(String chunk) {
    return chunk.codePoints().allMatch(Texts::isSpace);
  }
}
