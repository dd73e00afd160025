package dev.belfry.scheduler.engine.state;

import dev.belfry.commands.CommandResult;
import dev.belfry.state.CommandRow;
import java.time.Instant;
import java.util.Optional;

/** The answers to a DAG's commands of the last week, so that a repeat gets the same one. */
public final class AnswerLog {
  private final Table table;
  private final Timers timers;
  private final Instant now;

  AnswerLog(Table table, Timers timers, Instant now) {
    this.table = table;
    this.timers = timers;
    this.now = now;
  }

  public Optional<CommandResult> find(String commandId) {
    return Optional.ofNullable(table.get(Keys.command(commandId), CommandRow.class))
        .map(CommandRow::getResult);
  }

  public Optional<CommandResult> findIfReadable(String commandId) {
    return table.ifReadable(Keys.command(commandId), CommandRow.class).map(CommandRow::getResult);
  }

  public void keep(CommandResult result) {
    String key = Keys.command(result.getCommandId());
    table.put(key, new CommandRow(result));
    timers.once(EntryTimer.FORGET_ANSWER, now.plus(ExpiringRows.SPAN), key);
  }

  /** By the subject of its timer. */
  public void forget(String subject) {
    table.delete(subject);
  }
}
