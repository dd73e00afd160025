package dev.belfry.benchmarks;

import static dev.belfry.harness.Program.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.harness.Installation;
import dev.belfry.harness.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The machine's PostgreSQL with its default settings, and so with fsync, in the installation's
 * folder.
 */
final class Postgres implements AutoCloseable {
  final int port = Installation.freePort();
  final String password = UUID.randomUUID().toString();
  final Program server;

  Postgres(Installation installation) {
    Path programs = Path.of(installation.other("pg_config", "--bindir").succeeded().strip());
    Path data = installation.folder.resolve("postgres/data");
    Path passwordFile = installation.write("postgres/password", password);
    // It refuses to run as root.
    List<Object> asOwner =
        System.getProperty("user.name").equals("root")
            ? List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups")
            : List.of();
    if (!asOwner.isEmpty()) {
      installation.other("chown", "postgres", "postgres").succeeded();
    }
    installation
        .other(
            Stream.concat(
                    asOwner.stream(),
                    Stream.of(
                        programs.resolve("initdb"),
                        "-D",
                        data,
                        "-U",
                        "bench",
                        "-E",
                        "UTF8",
                        "-A",
                        "scram-sha-256",
                        "--pwfile",
                        passwordFile))
                .toArray())
        .succeeded();
    server =
        installation.other(
            Stream.concat(
                    asOwner.stream(),
                    Stream.of(
                        programs.resolve("postgres"),
                        "-D",
                        data,
                        "-p",
                        port,
                        "-h",
                        "127.0.0.1",
                        "-k",
                        ""))
                .toArray());
    eventually(() -> assertThat(server.err()).contains("ready to accept connections"));
  }

  String jdbcUrl() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=bench&password=" + password;
  }

  @Override
  public void close() {
    server.signal("INT");
    server.status();
  }
}
