package dev.belfry.cli.roles;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.cli.common.Settings;
import dev.belfry.schemas.BelfryException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A folder that one process has to itself, and the name that goes with it. A restarted process gets
 * a name whose last holder is certainly dead, which is how the scheduler learns of a restart at
 * once.
 */
public final class Home implements AutoCloseable {
  private static final int MAX_PROCESSES = 10_000;

  private static final String IN_USE = "in-use";

  private final Path folder;
  private final FileChannel lock;

  private Home(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /** One for each installation, under the user's state folder. */
  public static Path defaultFolder(Settings settings) {
    Map<String, String> environment = settings.environment();
    Path state =
        Optional.ofNullable(environment.get("XDG_STATE_HOME"))
            .map(Path::of)
            .orElseGet(
                () ->
                    Path.of(
                        environment.getOrDefault("HOME", System.getProperty("user.home")),
                        ".local",
                        "state"));
    String installation =
        settings.cluster().name("") + settings.config().require("bootstrap.servers");
    return state
        .resolve("belfry")
        .resolve(UUID.nameUUIDFromBytes(installation.getBytes(UTF_8)).toString().substring(0, 8));
  }

  /**
   * The first free one of {@code role-1}, {@code role-2} and so on. One whose process was killed
   * comes first, since the scheduler may still be waiting to hear from that name.
   */
  public static Home claim(Path parent, String role) {
    Supplier<Stream<Path>> folders =
        () ->
            IntStream.rangeClosed(1, MAX_PROCESSES)
                .mapToObj(number -> parent.resolve(role + "-" + number));
    Home home =
        Stream.concat(
                folders
                    .get()
                    .takeWhile(Files::exists)
                    .filter(folder -> Files.exists(folder.resolve(IN_USE)))
                    .toList()
                    .stream(),
                folders.get())
            .map(Home::tryClaim)
            .flatMap(Optional::stream)
            .findFirst()
            .orElseThrow(() -> new BelfryException("cannot lock a folder in " + parent));
    Path mark = home.folder.resolve(IN_USE);
    PrivateFiles.access(mark, () -> Files.write(mark, new byte[0]));
    return home;
  }

  /** Empty if another process has it. */
  static Optional<Home> tryClaim(Path folder) {
    return PrivateFiles.access(
        folder,
        () -> {
          PrivateFiles.createFolder(folder);
          FileChannel lock =
              FileChannel.open(
                  folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          if (lock.tryLock() != null) {
            return Optional.of(new Home(folder, lock));
          }
          lock.close();
          return Optional.empty();
        });
  }

  public Path folder() {
    return folder;
  }

  /** The random part keeps apart containers that share a host's name. */
  public String name() {
    Path file = folder.resolve("name");
    return PrivateFiles.access(
        file,
        () -> {
          if (!Files.exists(file)) {
            PrivateFiles.write(
                file, hostName() + "-" + UUID.randomUUID().toString().substring(0, 8));
          }
          return Files.readString(file).strip();
        });
  }

  /** An empty folder. What a killed process left there is deleted. */
  public Path scratch() {
    Path scratch = folder.resolve("scratch");
    return PrivateFiles.access(
        scratch,
        () -> {
          org.apache.commons.io.FileUtils.deleteDirectory(scratch.toFile());
          return PrivateFiles.createFolder(scratch);
        });
  }

  private static String hostName() {
    try {
      return org.apache.commons.lang3.StringUtils.left(
          InetAddress.getLocalHost().getHostName().replaceAll("\\..*|[^\\w-]", ""), 60);
    } catch (UnknownHostException e) {
      return "host";
    }
  }

  @Override
  public void close() {
    org.apache.commons.io.FileUtils.deleteQuietly(folder.resolve(IN_USE).toFile());
    org.apache.commons.io.IOUtils.closeQuietly(lock);
  }
}
