package dev.belfry.model.text;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import java.util.ArrayList;
import java.util.List;

/** What changed between two documents. */
public final class Diff {
  private static final int LINES_AROUND = 2;

  private Diff() {}

  /**
   * The lines of a unified diff, each beginning with {@code @@}, a space, {@code -} or {@code +}.
   */
  public static List<String> between(String old, String text) {
    List<String> before = old.lines().toList();
    List<String> unified =
        UnifiedDiffUtils.generateUnifiedDiff(
            "",
            "",
            before,
            DiffUtils.diff(before, text.lines().toList(), new MyersDiffWithLinearSpace<>()),
            LINES_AROUND);
    List<String> lines = new ArrayList<>();
    List<String> added = new ArrayList<>();
    // The first two would name the files. Within a change, what goes is put before what comes.
    for (String line : unified.stream().skip(2).toList()) {
      if (!line.startsWith("+") && !line.startsWith("-")) {
        lines.addAll(added);
        added.clear();
      }
      (line.startsWith("+") ? added : lines).add(line);
    }
    lines.addAll(added);
    return lines;
  }
}
