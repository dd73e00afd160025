package dev.belfry.console.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.schemas.AvroJson;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.Resources;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** The read model's file. One thread writes it, and any number read. */
public final class Database {
  private static final String SCHEMA = Resources.text(Database.class, "schema.sql");

  private final Path file;
  private final Jdbi readers;

  @SuppressWarnings("ThreadLocalUsage") // Each database has connections of its own.
  private final ThreadLocal<@Nullable Handle> snapshot = new ThreadLocal<>();

  private volatile boolean isOpen;

  public Database(Path file) {
    this.file = file.toAbsolutePath();
    var settings = new SQLiteConfig();
    settings.setReadOnly(true);

    this.readers = Jdbi.create(() -> settings.createConnection(url()));
    readers.registerColumnMapper(
        ByteBuffer.class,
        (rows, column, context) ->
            rows.getObject(column) == null ? null : ByteBuffer.wrap(rows.getBytes(column)));
    readers.registerColumnMapper(
        Instant.class,
        (rows, column, context) ->
            rows.getObject(column) == null ? null : Instant.ofEpochMilli(rows.getLong(column)));
  }

  /** Rows as records whose components are named as the columns are. */
  public <T> List<T> list(Class<T> type, String sql, @Nullable Object... arguments) {
    return query(
        sql,
        arguments,
        query ->
            (type.isRecord() ? query.map(ConstructorMapper.of(type)) : query.mapTo(type)).list());
  }

  public <T> Optional<T> first(Class<T> type, String sql, @Nullable Object... arguments) {
    return list(type, sql, arguments).stream().filter(Objects::nonNull).findFirst();
  }

  public long count(String sql, @Nullable Object... arguments) {
    return first(Long.class, "select count(*) from (" + sql + ")", arguments).orElseThrow();
  }

  /** Rows as lists of texts and numbers. */
  public List<List<Object>> rows(int columns, String sql, @Nullable Object... arguments) {
    return query(
        sql,
        arguments,
        query ->
            query
                .map(
                    (row, context) -> {
                      List<Object> values = new ArrayList<>();
                      for (int column = 1; column <= columns; column++) {
                        values.add(row.getObject(column));
                      }
                      return values;
                    })
                .list());
  }

  /** All that the work asks is answered as of one moment, so that a count agrees with its list. */
  public <T> T atOneMoment(Supplier<T> work) {
    return explained(
        () ->
            readers.inTransaction(
                handle -> {
                  snapshot.set(handle);
                  try {
                    return work.get();
                  } finally {
                    snapshot.remove();
                  }
                }));
  }

  private <T> T query(String sql, @Nullable Object[] arguments, Function<Query, T> read) {
    Function<Handle, T> ask =
        handle ->
            read.apply(
                handle.select(sql, Arrays.stream(arguments).map(Database::stored).toArray()));
    Handle open = snapshot.get();
    return explained(() -> open == null ? readers.withHandle(ask::apply) : ask.apply(open));
  }

  private <T> T explained(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (org.jdbi.v3.core.JdbiException e) {
      throw isOpen && exists()
          ? e
          : new BelfryException("the console is building its database; try again in a moment", e);
    }
  }

  static @Nullable Object stored(@Nullable Object value) {
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return bytes;
    }
    if (value instanceof Instant time) {
      return time.toEpochMilli();
    }
    return value instanceof Enum<?> symbol ? AvroJson.word(symbol) : value;
  }

  boolean exists() {
    return Files.exists(file);
  }

  /**
   * Opens it for writing. One that is damaged, or was built by another version or from other
   * topics, is started afresh.
   */
  Connection openToWrite(String origin) throws IOException, SQLException {
    isOpen = false;
    String fingerprint =
        origin + " " + UUID.nameUUIDFromBytes((SCHEMA + EventKind.ALL).getBytes(UTF_8));
    var settings = new SQLiteConfig();
    settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
    // A power cut may cost the last commits, with their offsets, and those are simply read again.
    settings.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    settings.setCacheSize(-32_000);
    settings.setGetGeneratedKeys(false);
    boolean usable = fingerprint.equals(storedFingerprint());
    if (!usable) {
      for (String suffix : List.of("", "-wal", "-shm")) {
        Files.deleteIfExists(Path.of(file + suffix));
      }
    }
    Connection connection = settings.createConnection(url());
    connection.setAutoCommit(false);
    if (!usable) {
      try (Statement create = connection.createStatement();
          PreparedStatement mark = prepareAfter(create, connection)) {
        mark.setString(1, fingerprint);
        mark.executeUpdate();
      }
      connection.commit();
    }
    isOpen = true;
    return connection;
  }

  private static PreparedStatement prepareAfter(Statement create, Connection connection)
      throws SQLException {
    create.executeUpdate(SCHEMA);
    return connection.prepareStatement("insert into origin values (?)");
  }

  private String storedFingerprint() {
    try {
      return exists() ? first(String.class, "select fingerprint from origin").orElse("") : "";
    } catch (BelfryException e) {
      return "";
    }
  }

  private String url() {
    return "jdbc:sqlite:" + file.toUri();
  }
}
