package dev.belfry.console.store;

import dev.belfry.client.Topic;
import dev.belfry.client.history.PublishedDag;
import dev.belfry.console.query.FolderReport;
import dev.belfry.console.query.Queries;
import dev.belfry.model.Plugins;
import dev.belfry.protocol.DagDefinition;
import dev.belfry.protocol.LogChunk;
import dev.belfry.protocol.Status;
import dev.belfry.schemas.AvroBinary;
import dev.belfry.schemas.Event;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;

/** A database in a file, which a test fills with what the engine put out. */
public final class ReadModel implements AutoCloseable {
  public static final Duration LOG_RETENTION = Duration.ofDays(7);

  public final Database database;
  public final Queries queries;
  public volatile Instant now = Instant.EPOCH;
  public volatile Integer schedulers = 1;
  public volatile FolderReport folder = FolderReport.NONE;
  private final Writer writer;
  private final Fold fold;

  public ReadModel(Path file) throws IOException, SQLException {
    var definitions = new Definitions(Plugins.NONE);
    database = new Database(file);
    writer = new Writer(database.openToWrite("test"));
    fold = new Fold(writer, definitions);
    InstantSource time = () -> now;
    queries =
        Queries.on(
            database,
            definitions,
            new Queries.Outside(
                time.withZone(ZoneOffset.UTC),
                (type, avro) -> AvroBinary.decode(type, AvroBinary.schemaOf(type), avro, 0),
                LOG_RETENTION,
                () -> schedulers,
                () -> 100,
                () -> folder));
  }

  /** Whether it goes to a topic that the console reads. */
  public static boolean isRead(SpecificRecord record) {
    return record instanceof Status
        || record instanceof DagDefinition
        || record instanceof LogChunk
        || Event.from(record).isPresent();
  }

  /** As one batch. */
  public void take(List<? extends SpecificRecord> records) {
    try {
      for (SpecificRecord record : records.stream().filter(ReadModel::isRead).toList()) {
        String key =
            record instanceof Status status
                ? status.getOwner() + "/" + status.getSubject()
                : record instanceof DagDefinition definition
                    ? PublishedDag.keyOf(definition.getDagId(), definition.getDagVersion())
                    : "";
        fold.apply(
            Topic.of(record),
            key,
            (SpecificRecordBase) record,
            AvroBinary.encode(record),
            now.toEpochMilli());
      }
      fold.flush();
      writer.commit();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public void sweep(Duration eventRetention) throws SQLException {
    new Sweep(writer, LOG_RETENTION, eventRetention).run(now);
    writer.commit();
  }

  @Override
  public void close() throws SQLException {
    writer.close();
  }
}
