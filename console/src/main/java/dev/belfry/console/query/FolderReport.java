package dev.belfry.console.query;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code up} knows of its folder of DAG files. A file that states no id reaches no topic.
 *
 * @param statedIds the DAGs that have a file, whole or broken
 * @param rejectedIds all that it has had rejected since it began, so that one is forgotten with its
 *     file
 * @param since when it began to watch; null if it watches no folder
 */
public record FolderReport(
    List<BrokenFile> broken,
    Set<String> statedIds,
    Set<String> rejectedIds,
    @Nullable Instant since) {
  public static final FolderReport NONE = new FolderReport(List.of(), Set.of(), Set.of(), null);

  /** The error begins with the file's name. */
  public record BrokenFile(@Nullable String dagId, String error) {}
}
