package dev.belfry.scheduler.streams;

import static java.util.Objects.requireNonNull;

import dev.belfry.scheduler.engine.RowCodec;
import dev.belfry.schemas.Cluster;
import dev.belfry.schemas.registry.WireFormat;
import dev.belfry.state.AgendaRow;
import dev.belfry.state.BaselineRow;
import dev.belfry.state.CallbackRow;
import dev.belfry.state.CommandRow;
import dev.belfry.state.CounterRow;
import dev.belfry.state.DagRow;
import dev.belfry.state.ForecastRow;
import dev.belfry.state.PointerRow;
import dev.belfry.state.PoolRow;
import dev.belfry.state.PoolTicketRow;
import dev.belfry.state.RunInputsRow;
import dev.belfry.state.RunRow;
import dev.belfry.state.SkippedRow;
import dev.belfry.state.TaskRow;
import dev.belfry.state.TimerRow;
import dev.belfry.state.VersionRow;
import dev.belfry.state.WatchRow;
import dev.belfry.state.WorkerRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** Stores each row with the id of its schema, so that any later version can read it. */
final class RegisteredRows implements RowCodec {
  static final List<Class<? extends SpecificRecord>> TYPES =
      List.of(
          DagRow.class,
          VersionRow.class,
          CounterRow.class,
          PointerRow.class,
          SkippedRow.class,
          TimerRow.class,
          RunRow.class,
          RunInputsRow.class,
          TaskRow.class,
          BaselineRow.class,
          ForecastRow.class,
          WatchRow.class,
          PoolRow.class,
          PoolTicketRow.class,
          CallbackRow.class,
          CommandRow.class,
          AgendaRow.class,
          WorkerRow.class);

  private final WireFormat wire;
  private final Map<Class<?>, String> subjects = new HashMap<>();

  RegisteredRows(Cluster cluster) {
    this.wire = cluster.wire();
    TYPES.forEach(type -> subjects.put(type, cluster.name("state-" + type.getSimpleName())));
  }

  String subjectOf(Class<?> type) {
    return requireNonNull(subjects.get(type));
  }

  @Override
  public byte[] encode(SpecificRecord row) {
    return wire.encode(subjectOf(row.getClass()), row);
  }

  @Override
  public <T extends SpecificRecord> T decode(Class<T> type, byte[] bytes) {
    return wire.decode(type, null, bytes);
  }
}
