package dev.belfry.cli.roles;

import dev.belfry.model.document.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Differs from an earlier one if a DAG's or a calendar's file may have changed. It opens no file,
 * so it can be taken every second.
 */
record FolderState(Listing listing, List<Stamp> stamps) {
  private static final Pattern WATCHED = Pattern.compile("(?i).*\\.(ya?ml|json|ics|csv)");

  /**
   * Nix gives every file the same modification time, and {@code cp -p} keeps one. Neither can keep
   * both a file's identity and its ctime.
   */
  private static final String ATTRIBUTES = "unix:fileKey,ctime,lastModifiedTime,size";

  /** The coarsest step of a file system's clock. */
  private static final Duration CLOCK_STEP = Duration.ofSeconds(2);

  /**
   * @param attributes those of a link's target; empty if it has none
   * @param fresh a second write within the clock's step leaves no trace, so the stamp changes once
   *     more when that step is over
   */
  record Stamp(Map<String, Object> attributes, boolean fresh) {}

  static FolderState of(Path folder, Instant now) {
    Listing listing = Listing.of(folder, WATCHED);
    return new FolderState(
        listing, listing.files().stream().map(file -> stamp(file, now)).toList());
  }

  private static Stamp stamp(Path file, Instant now) {
    try {
      Map<String, Object> attributes = Files.readAttributes(file, ATTRIBUTES);
      return new Stamp(
          attributes,
          attributes.get("ctime") instanceof FileTime changed
              && changed.toInstant().plus(CLOCK_STEP).isAfter(now));
    } catch (IOException e) {
      return new Stamp(Map.of(), false);
    }
  }
}
