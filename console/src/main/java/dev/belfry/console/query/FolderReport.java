package dev.belfry.console.query;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code up} knows of its folder of DAG files. A file that states no id reaches no topic.
 *
 * @param rejectedIds all that it has ever had rejected, so that one is forgotten with its file
 */
public record FolderReport(List<BrokenFile> broken, Set<String> rejectedIds) {
  public static final FolderReport NONE = new FolderReport(List.of(), Set.of());

  /** The error begins with the file's name. */
  public record BrokenFile(@Nullable String dagId, String error) {}
}
