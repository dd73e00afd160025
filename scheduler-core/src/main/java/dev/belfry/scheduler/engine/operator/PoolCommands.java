package dev.belfry.scheduler.engine.operator;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandResult;
import dev.belfry.scheduler.engine.state.PoolStore;
import dev.belfry.scheduler.engine.waits.Pool;
import dev.belfry.text.Spelling;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The command that sets a pool's size. */
public final class PoolCommands {
  private static final int MAX_SIZE = 1_000_000;

  private final Instant now;
  private final String name;
  private final PoolStore store;
  private final Pool pool;

  public PoolCommands(Instant now, String name, PoolStore store, Pool pool) {
    this.now = now;
    this.name = name;
    this.store = store;
    this.pool = pool;
  }

  /** Returns its answer if nothing else of the step may be kept, as after a dry run. */
  public Optional<CommandResult> receive(Command command) {
    Optional<CommandResult> first = store.findAnswer(command.getCommandId());
    if (first.isPresent()) {
      store.outbox.emit(first.get());
      return first.filter(any -> command.getDryRun());
    }
    Answer answer = resize(command.getSlots());
    CommandResult result = answer.toResult(command, now);
    store.keepAnswer(result);
    store.outbox.emit(result);
    return answer.isBinding(command) ? Optional.empty() : Optional.of(result);
  }

  private Answer resize(@Nullable Integer size) {
    Integer before = store.size();
    if (size == null || size < 0 || size > MAX_SIZE) {
      return Answer.refused("expected slots from 0 to " + MAX_SIZE + ", but found " + size);
    }
    String slots = Spelling.count(size, "slot");
    if (size.equals(before)) {
      return Answer.unchanged("the pool " + name + " already has " + slots);
    }
    pool.resize(size);
    return Answer.inSentences(
            "the pool " + name + " has " + slots, "give the pool " + name + " " + slots)
        .restingOn(String.valueOf(before));
  }
}
