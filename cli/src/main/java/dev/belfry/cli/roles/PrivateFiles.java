package dev.belfry.cli.roles;

import static java.util.Objects.requireNonNull;

import dev.belfry.schemas.BelfryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Files and folders that only their owner can read. */
final class PrivateFiles {
  interface Access<T> {
    T run() throws IOException;
  }

  private PrivateFiles() {}

  static <T> T access(Path path, Access<T> access) {
    try {
      return access.run();
    } catch (IOException e) {
      throw new BelfryException("cannot use " + path + ": " + e, e);
    }
  }

  static Path createFolder(Path folder) throws IOException {
    return Files.isDirectory(folder)
        ? folder
        : Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Whole or not at all, even if the process is killed. */
  static Path write(Path file, String text) throws IOException {
    Path draft =
        Files.createTempFile(requireNonNull(file.toAbsolutePath().getParent()), ".draft", "");
    Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
