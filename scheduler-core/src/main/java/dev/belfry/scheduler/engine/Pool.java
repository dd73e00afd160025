package dev.belfry.scheduler.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandResult;
import dev.belfry.protocol.PoolAnswer;
import dev.belfry.protocol.PoolRelease;
import dev.belfry.protocol.PoolRequest;
import dev.belfry.protocol.PoolStatus;
import dev.belfry.protocol.Ticket;
import dev.belfry.schemas.Wrappers;
import dev.belfry.state.CommandRow;
import dev.belfry.state.PointerRow;
import dev.belfry.state.PoolRow;
import dev.belfry.state.PoolTicketRow;
import dev.belfry.text.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * A named limit on running tasks across DAGs. Its line is served oldest logical date first, then in
 * order of arrival.
 */
final class Pool {
  private static final int MAX_SLOTS = 1_000_000;
  private static final int GRANTS_PER_STEP = 500;
  private static final int MAX_NAMED_HOLDERS = 10;

  private final Table table;
  private final String owner;
  private final Instant now;
  private final PoolRow pool;
  private final List<SpecificRecord> outputs = new ArrayList<>();

  private Pool(Table table, String owner, Instant now) {
    this.table = table;
    this.owner = owner;
    this.now = now;
    this.pool =
        table.getOrAdd(
            Keys.HEAD, PoolRow.class, () -> new PoolRow(null, 0, 0, 0L, new ArrayList<>()));
  }

  /**
   * A pool whose rows cannot be read or do not add up is counted anew from the tickets that can.
   */
  static Outcome apply(Supplier<Table> rows, String owner, Input input, Instant now) {
    try {
      return new Pool(rows.get(), owner, now).apply(input);
    } catch (RuntimeException failure) {
      Fallbacks.rethrowIfPassing(failure);
      return recounted(rows.get(), owner, now).apply(input).after(failure);
    }
  }

  private static Pool recounted(Table table, String owner, Instant now) {
    Integer slots = table.ifReadable(Keys.HEAD, PoolRow.class).map(PoolRow::getSlots).orElse(null);
    var head = new PoolRow(slots, 0, 0, now.toEpochMilli(), new ArrayList<>());
    table.put(Keys.HEAD, head);
    Stream.of(Keys.LINE, Keys.TIMERS, Keys.command(""))
        .flatMap(prefix -> table.keysUnder(prefix).stream())
        .forEach(table::delete);
    for (String key : table.keysUnder(Keys.TICKETS)) {
      PoolTicketRow ticket = table.ifReadable(key, PoolTicketRow.class).orElse(null);
      if (ticket == null) {
        table.delete(key);
      } else if (ticket.getPlace() == null) {
        head.setUsed(head.getUsed() + 1);
      } else {
        head.setWaiting(head.getWaiting() + 1);
        table.put(ticket.getPlace(), new PointerRow(key));
      }
    }
    return new Pool(table, owner, now);
  }

  private Outcome apply(Input input) {
    SpecificRecord body = input instanceof Input.Message message ? message.body() : null;
    if (body instanceof Command command) {
      Instant wakeAt = hasWork() ? now : null;
      if (!obey(command)) {
        return new Outcome(
            Map.of(),
            outputs.stream().filter(CommandResult.class::isInstance).toList(),
            wakeAt,
            false,
            null);
      }

    } else if (body instanceof PoolRelease release) {
      release(release.getTicket());
    }
    PoolTicketRow asking = body instanceof PoolRequest request ? join(request) : null;
    grant();
    if (asking != null && asking.getPlace() != null) {
      answer(asking.getTicket(), false);
    }
    // A name that only a refused command has used is no pool.
    if (pool.getSlots() != null || pool.getCounter() > 0) {
      outputs.add(
          Wrappers.status(
              owner,
              "",
              new PoolStatus(
                  pool.getSlots(),
                  pool.getUsed(),
                  pool.getWaiting(),
                  List.copyOf(pool.getHolders()))));
    }
    return new Outcome(table.changes(), outputs, hasWork() ? now : null, false, null);
  }

  /** Returns false if nothing of this step may be kept but its answer. */
  private boolean obey(Command command) {
    String key = Keys.command(command.getCommandId());
    CommandRow earlier = table.get(key, CommandRow.class);
    if (earlier != null) {
      outputs.add(earlier.getResult());
      return !command.getDryRun();
    }
    Answer answer = resize(command.getSlots());
    CommandResult result = answer.toResult(command, now);
    new Memories(table, now).keep(key, new CommandRow(result));
    outputs.add(result);
    return answer.isBinding(command);
  }

  private Answer resize(@Nullable Integer slots) {
    String name = owner.substring(Engine.POOL_PREFIX.length());
    if (slots == null || slots < 0 || slots > MAX_SLOTS) {
      return Answer.refused("expected slots from 0 to " + MAX_SLOTS + ", but found " + slots);
    }
    if (slots.equals(pool.getSlots())) {
      return Answer.unchanged("the pool " + name + " already has " + Spelling.count(slots, "slot"));
    }
    Integer before = pool.getSlots();
    pool.setSlots(slots);
    if (before == null) {
      table
          .under(Keys.LINE, GRANTS_PER_STEP, PointerRow.class)
          .values()
          .forEach(next -> answer(ticketAt(next).getTicket(), false));
    }
    String size = Spelling.count(slots, "slot");
    return Answer.inSentences(
            "the pool " + name + " has " + size, "give the pool " + name + " " + size)
        .restingOn(String.valueOf(before));
  }

  private PoolTicketRow join(PoolRequest request) {
    pool.setCounter(pool.getCounter() + 1);
    pool.setWaiting(pool.getWaiting() + 1);
    String place =
        Keys.byDate(Keys.LINE, request.getLogicalDate(), Keys.sortable(pool.getCounter()));
    var row = new PoolTicketRow(request.getTicket(), place);
    table.insert(place, new PointerRow(Keys.ticket(request.getTicket())));
    table.insert(Keys.ticket(request.getTicket()), row);
    return row;
  }

  private void release(Ticket ticket) {
    PoolTicketRow row = table.get(Keys.ticket(ticket), PoolTicketRow.class);
    if (row != null) {
      table.delete(Keys.ticket(ticket));
      if (row.getPlace() == null) {
        pool.setUsed(pool.getUsed() - 1);
        pool.getHolders().remove(row.getTicket());
      } else {
        leaveLine(row);
      }
    }
  }

  private void grant() {
    if (hasWork()) {
      int free = requireNonNull(pool.getSlots()) - pool.getUsed();
      for (PointerRow next :
          table.under(Keys.LINE, Math.min(free, GRANTS_PER_STEP), PointerRow.class).values()) {
        leaveLine(ticketAt(next));
        pool.setUsed(pool.getUsed() + 1);
        if (pool.getHolders().size() < MAX_NAMED_HOLDERS) {
          pool.getHolders().add(ticketAt(next).getTicket());
        }
        answer(ticketAt(next).getTicket(), true);
      }
    }
  }

  private boolean hasWork() {
    return pool.getWaiting() > 0 && pool.getUsed() < requireNonNullElse(pool.getSlots(), 0);
  }

  private void leaveLine(PoolTicketRow row) {
    table.delete(requireNonNull(row.getPlace()));
    row.setPlace(null);
    pool.setWaiting(pool.getWaiting() - 1);
  }

  private PoolTicketRow ticketAt(PointerRow place) {
    return requireNonNull(table.get(place.getTo(), PoolTicketRow.class));
  }

  private void answer(Ticket ticket, boolean granted) {
    outputs.add(
        Wrappers.envelope(
            ticket.getDagId(), now, new PoolAnswer(ticket, granted, pool.getSlots())));
  }
}
