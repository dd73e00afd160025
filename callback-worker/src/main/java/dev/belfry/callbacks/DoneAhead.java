package dev.belfry.callbacks;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The records past a committed offset that are finished already. It is committed with the offset,
 * so that one DAG's failing event does not make the next owner repeat all the others'.
 *
 * @param before every record before this offset is finished, but for those of the held keys
 * @param held the first unfinished offset of each key, by the key's hash
 */
record DoneAhead(long before, Map<Integer, Long> held) {
  /** So many fit Kafka's 4 KB for an offset's metadata. */
  private static final int MAX_HELD = 150;

  private static final int RADIX = Character.MAX_RADIX;
  private static final Pattern FORM =
      Pattern.compile("done-before ([0-9a-z]{1,12})((?: -?[0-9a-z]{1,6}=[0-9a-z]{1,12})*+)");

  static DoneAhead of(NavigableMap<Long, String> unfinishedKeys, long fetched) {
    Map<Integer, Long> held = new TreeMap<>();
    for (Map.Entry<Long, String> record : unfinishedKeys.entrySet()) {
      if (held.size() == MAX_HELD && !held.containsKey(record.getValue().hashCode())) {
        return new DoneAhead(record.getKey(), held);
      }
      held.putIfAbsent(record.getValue().hashCode(), record.getKey());
    }
    return new DoneAhead(fetched, held);
  }

  /** Other metadata, as after an operator's reset of the offsets, says that nothing is finished. */
  static DoneAhead parse(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      return new DoneAhead(0, Map.of());
    }
    return new DoneAhead(
        Long.parseLong(form.group(1), RADIX),
        Arrays.stream(form.group(2).split(" ", -1))
            .skip(1)
            .map(pair -> pair.split("=", -1))
            .collect(
                Collectors.toMap(
                    pair -> Integer.parseInt(pair[0], RADIX),
                    pair -> Long.parseLong(pair[1], RADIX))));
  }

  boolean covers(String key, long offset) {
    return offset < held.getOrDefault(key.hashCode(), before);
  }

  String text() {
    return held.entrySet().stream()
        .map(
            key ->
                " "
                    + Integer.toString(key.getKey(), RADIX)
                    + "="
                    + Long.toString(key.getValue(), RADIX))
        .collect(joining("", "done-before " + Long.toString(before, RADIX), ""));
  }
}
