package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.commands.CommandResult;
import dev.belfry.protocol.PoolStatus;
import dev.belfry.protocol.Ticket;
import dev.belfry.state.CommandRow;
import dev.belfry.state.PointerRow;
import dev.belfry.state.PoolRow;
import dev.belfry.state.PoolTicketRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pool's rows, opened for one step: its size, the tickets that hold permits, and its line. */
public final class PoolStore {
  private static final int MAX_NAMED_HOLDERS = 10;

  public final Outbox outbox;

  private final Table table;
  private final Instant now;
  private final PoolRow head;

  private PoolStore(Table table, Instant now) {
    this.table = table;
    this.now = now;
    this.outbox = new Outbox(now);
    this.head =
        table.getOrAdd(
            Keys.HEAD, PoolRow.class, () -> new PoolRow(null, 0, 0, 0L, new ArrayList<>()));
  }

  public static PoolStore open(Rows rows, RowCodec codec, Owner.OfPool pool, Instant now) {
    return new PoolStore(new Table(rows, codec, pool.key()), now);
  }

  /** For a pool whose rows cannot be read, or do not add up. It counts the tickets that can be. */
  public static PoolStore recounted(Rows rows, RowCodec codec, Owner.OfPool pool, Instant now) {
    var table = new Table(rows, codec, pool.key());
    Integer size = table.ifReadable(Keys.HEAD, PoolRow.class).map(PoolRow::getSlots).orElse(null);
    var head = new PoolRow(size, 0, 0, now.toEpochMilli(), new ArrayList<>());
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
    return new PoolStore(table, now);
  }

  /** How many permits it has. Null until someone sets that. */
  public @Nullable Integer size() {
    return head.getSlots();
  }

  public void resize(int size) {
    head.setSlots(size);
  }

  /** How many tickets of the line could have a permit now, at most. It is 0 if none is waiting. */
  public int grantable() {
    return head.getWaiting() > 0 ? Math.max(0, requireNonNullElse(size(), 0) - head.getUsed()) : 0;
  }

  /** Empty for a name that only a refused command has used, which is no pool. */
  public Optional<PoolStatus> status() {
    return size() != null || head.getCounter() > 0
        ? Optional.of(
            new PoolStatus(
                size(),
                head.getUsed(),
                head.getWaiting(),
                List.copyOf(head.getHolders()),
                List.of()))
        : Optional.empty();
  }

  /** The line is ordered by logical date, and then by arrival. */
  public void join(Ticket ticket, Instant logicalDate) {
    head.setCounter(head.getCounter() + 1);
    head.setWaiting(head.getWaiting() + 1);
    String place = Keys.byDate(Keys.LINE, logicalDate, Keys.sortable(head.getCounter()));
    table.insert(place, new PointerRow(Keys.ticket(ticket)));
    table.insert(Keys.ticket(ticket), new PoolTicketRow(ticket, place));
  }

  public boolean isInLine(Ticket ticket) {
    return rowOf(Keys.ticket(ticket)).getPlace() != null;
  }

  public List<Ticket> firstInLine(int limit) {
    return table.under(Keys.LINE, limit, PointerRow.class).values().stream()
        .map(place -> rowOf(place.getTo()).getTicket())
        .toList();
  }

  public void grant(Ticket ticket) {
    leaveLine(rowOf(Keys.ticket(ticket)));
    head.setUsed(head.getUsed() + 1);
    if (head.getHolders().size() < MAX_NAMED_HOLDERS) {
      head.getHolders().add(ticket);
    }
  }

  /** It does nothing for a ticket that has been released before. */
  public void release(Ticket ticket) {
    PoolTicketRow row = table.get(Keys.ticket(ticket), PoolTicketRow.class);
    if (row != null) {
      table.delete(Keys.ticket(ticket));
      if (row.getPlace() == null) {
        head.setUsed(head.getUsed() - 1);
        head.getHolders().remove(row.getTicket());
      } else {
        leaveLine(row);
      }
    }
  }

  public Optional<CommandResult> findAnswer(String commandId) {
    return Optional.ofNullable(table.get(Keys.command(commandId), CommandRow.class))
        .map(CommandRow::getResult);
  }

  public void keepAnswer(CommandResult result) {
    new ExpiringRows(table, now).keep(Keys.command(result.getCommandId()), new CommandRow(result));
  }

  /** The rows to write, with null for those to delete. */
  public Map<String, byte @Nullable []> changes() {
    return table.changes();
  }

  private void leaveLine(PoolTicketRow row) {
    table.delete(requireNonNull(row.getPlace()));
    row.setPlace(null);
    head.setWaiting(head.getWaiting() - 1);
  }

  private PoolTicketRow rowOf(String key) {
    return requireNonNull(table.get(key, PoolTicketRow.class));
  }
}
