package dev.belfry.scheduler.streams;

import dev.belfry.state.AgendaRow;
import dev.belfry.state.BaselineRow;
import dev.belfry.state.CallbackRow;
import dev.belfry.state.CommandRow;
import dev.belfry.state.CounterRow;
import dev.belfry.state.DagRow;
import dev.belfry.state.ForecastRow;
import dev.belfry.state.HeldRow;
import dev.belfry.state.PointerRow;
import dev.belfry.state.PoolBacklogRow;
import dev.belfry.state.PoolRow;
import dev.belfry.state.PoolTicketRow;
import dev.belfry.state.ReadyRow;
import dev.belfry.state.RunInputsRow;
import dev.belfry.state.RunRow;
import dev.belfry.state.SkippedRow;
import dev.belfry.state.StopRow;
import dev.belfry.state.TaskRow;
import dev.belfry.state.TimerRow;
import dev.belfry.state.VersionRow;
import dev.belfry.state.WalkRow;
import dev.belfry.state.WatchRow;
import dev.belfry.state.WorkerRow;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/** The kinds of row that the scheduler stores. */
public final class RowTypes {
  public static final List<Class<? extends SpecificRecord>> TYPES =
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
          StopRow.class,
          HeldRow.class,
          WalkRow.class,
          PoolBacklogRow.class,
          AgendaRow.class,
          WorkerRow.class,
          ReadyRow.class);

  private RowTypes() {}
}
