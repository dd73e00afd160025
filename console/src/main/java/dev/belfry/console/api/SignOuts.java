package dev.belfry.console.api;

import dev.belfry.schemas.BelfryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The sessions that were ended before their time. They have a file of their own, since the database
 * may be deleted.
 */
public final class SignOuts {
  private final Path file;
  private final Set<String> ended = ConcurrentHashMap.newKeySet();

  public SignOuts(Path file) {
    this.file = file;
    try {
      if (Files.exists(file)) {
        Files.readAllLines(file).stream().filter(SignOuts::isCurrent).forEach(ended::add);
        Path fresh = Files.write(Path.of(file + ".new"), ended);
        Files.move(fresh, file, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw new BelfryException(
          "the console cannot use " + file + ": " + BelfryException.describe(e), e);
    }
  }

  /** A session is its last second, a dot, and a random id. */
  boolean allows(String session) {
    return isCurrent(session) && !ended.contains(session);
  }

  synchronized void add(String session) {
    ended.add(session);
    try {
      Files.write(
          file,
          List.of(session),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND,
          StandardOpenOption.SYNC);
    } catch (IOException e) {
      throw new BelfryException(
          "you are signed out only until the console restarts, because it cannot write "
              + file
              + ": "
              + BelfryException.describe(e),
          e);
    }
  }

  private static boolean isCurrent(String session) {
    return session.matches("\\d{1,12}\\..*")
        && Long.parseLong(session.substring(0, session.indexOf('.')))
            > Instant.now().getEpochSecond();
  }
}
