package dev.belfry.scheduler.simulation;

import dev.belfry.model.Plugins;
import dev.belfry.scheduler.engine.Engine;
import dev.belfry.scheduler.engine.EngineSettings;
import dev.belfry.scheduler.engine.Outcome;
import dev.belfry.scheduler.engine.state.RowCodec;
import dev.belfry.scheduler.engine.state.Rows;
import dev.belfry.schemas.AvroBinary;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Rows in memory, as the same bytes that a cluster stores, but without schema ids. */
public final class MemoryRows implements Rows {
  public static final RowCodec CODEC =
      new RowCodec() {
        @Override
        public byte[] encode(SpecificRecord row) {
          return AvroBinary.encode(row);
        }

        @Override
        public <T extends SpecificRecord> T decode(Class<T> type, byte[] bytes) {
          return AvroBinary.decode(type, AvroBinary.schemaOf(type), bytes, 0);
        }
      };

  private final NavigableMap<String, byte[]> rows = new TreeMap<>();

  /** For workers in the same process, which serve every queue. */
  public static Engine newEngine(Plugins plugins, Duration workerTimeout) {
    var settings =
        new EngineSettings(
            workerTimeout, EngineSettings.DEFAULT_RUN_RETENTION, null, false, false, plugins);
    return new Engine(settings, CODEC, queue -> true);
  }

  @Override
  public byte @Nullable [] get(String key) {
    return rows.get(key);
  }

  @Override
  public void scan(String from, String to, boolean backwards, BiPredicate<String, byte[]> visitor) {
    NavigableMap<String, byte[]> range = rows.subMap(from, true, to, false);
    for (Map.Entry<String, byte[]> row : (backwards ? range.descendingMap() : range).entrySet()) {
      if (!visitor.test(row.getKey(), row.getValue())) {
        return;
      }
    }
  }

  public void apply(Outcome outcome) {
    outcome.changes().forEach(this::put);
  }

  /** Null deletes the row. */
  public void put(String key, byte @Nullable [] bytes) {
    rows.compute(key, (same, old) -> bytes);
  }
}
