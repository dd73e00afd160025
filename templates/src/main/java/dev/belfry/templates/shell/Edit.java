package dev.belfry.templates.shell;

import java.util.Comparator;
import java.util.stream.Stream;

/** Text in the place of a stretch of the marked script, which may be empty. */
record Edit(int from, int to, String text) {
  static String applyAll(String script, Stream<Edit> edits) {
    var result = new StringBuilder();
    int done = 0;
    for (Edit edit :
        edits.sorted(Comparator.comparingInt(Edit::from).thenComparingInt(Edit::to)).toList()) {
      result.append(script, done, edit.from()).append(edit.text());
      done = edit.to();
    }
    return result.append(script, done, script.length()).toString();
  }
}
