package dev.belfry.scheduler.engine.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.commands.CommandResult;
import dev.belfry.protocol.PoolBacklog;
import dev.belfry.protocol.PoolRequest;
import dev.belfry.protocol.PoolStatus;
import dev.belfry.protocol.PoolWithdrawal;
import dev.belfry.protocol.Ticket;
import dev.belfry.state.CommandRow;
import dev.belfry.state.PointerRow;
import dev.belfry.state.PoolBacklogRow;
import dev.belfry.state.PoolRow;
import dev.belfry.state.PoolTicketRow;
import dev.belfry.state.Withdrawing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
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
  private final PoolRanks ranks;

  private PoolStore(Table table, Instant now) {
    this.table = table;
    this.now = now;
    this.outbox = new Outbox(now, table);
    this.head = table.getOrAdd(Keys.HEAD, PoolRow.class, () -> newHead(null, 0));
    this.ranks = new PoolRanks(table, head);
  }

  private static PoolRow newHead(@Nullable Integer size, long counter) {
    return new PoolRow(size, 0, 0, counter, new ArrayList<>(), 0, 0, new ArrayList<>());
  }

  public static PoolStore open(Rows rows, RowCodec codec, Owner.OfPool pool, Instant now) {
    return new PoolStore(new Table(rows, codec, pool.key()), now);
  }

  /** For a pool whose rows cannot be read, or do not add up. It counts the tickets that can be. */
  public static PoolStore recounted(Rows rows, RowCodec codec, Owner.OfPool pool, Instant now) {
    var table = new Table(rows, codec, pool.key());
    Integer size = table.ifReadable(Keys.HEAD, PoolRow.class).map(PoolRow::getSlots).orElse(null);
    PoolRow head = newHead(size, now.toEpochMilli());
    var ranks = new PoolRanks(table, head);
    table.put(Keys.HEAD, head);
    Stream.of(Keys.LINE, Keys.RANKS, Keys.TIMERS, Keys.command(""))
        .flatMap(prefix -> table.keysUnder(prefix).stream())
        .forEach(table::delete);
    for (String key : table.keysUnder(Keys.TICKETS)) {
      PoolTicketRow ticket = table.ifReadable(key, PoolTicketRow.class).orElse(null);
      if (ticket == null) {
        table.delete(key);
      } else if (ticket.getPlace() == null) {
        head.setUsed(head.getUsed() + 1);
      } else {
        ranks.countTicket(ticket.getPriority(), 1);
        table.put(ticket.getPlace(), new PointerRow(key));
      }
    }
    for (String key : table.keysUnder(Keys.BACKLOGS)) {
      table
          .ifReadable(key, PoolBacklogRow.class)
          .ifPresentOrElse(backlog -> ranks.countBacklog(backlog, 1), () -> table.delete(key));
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
                ranks.total(),
                List.copyOf(head.getHolders()),
                ranks.listed()))
        : Optional.empty();
  }

  /** The line is ordered by priority, then by logical date, and then by arrival. */
  public void join(PoolRequest request) {
    Ticket ticket = request.getTicket();
    head.setCounter(head.getCounter() + 1);
    ranks.countTicket(request.getPriority(), 1);
    String place =
        Keys.placeInLine(request.getPriority(), request.getLogicalDate(), head.getCounter());
    table.insert(place, new PointerRow(Keys.ticket(ticket)));
    table.insert(Keys.ticket(ticket), new PoolTicketRow(ticket, place, request.getPriority()));
  }

  /** It takes the place of what that run has said before. */
  public void noteBacklog(PoolBacklog backlog) {
    String key = Keys.backlog(backlog.getDagId(), backlog.getRunId());
    PoolBacklogRow before = table.get(key, PoolBacklogRow.class);
    if (before != null) {
      ranks.countBacklog(before, -1);
      table.delete(key);
    }
    if (!backlog.getTasks().isEmpty()) {
      var row = new PoolBacklogRow(backlog.getTasks());
      ranks.countBacklog(row, 1);
      table.put(key, row);
    }
  }

  /** Its tickets stay in line until {@link #dropWithdrawn} reaches them. */
  public void withdraw(PoolWithdrawal withdrawal) {
    head.getWithdrawals().add(new Withdrawing(withdrawal, 0L));
  }

  public boolean hasWithdrawals() {
    return !head.getWithdrawals().isEmpty();
  }

  public boolean isWithdrawn(Ticket ticket) {
    return head.getWithdrawals().stream().anyMatch(any -> covers(any.getWithdrawal(), ticket));
  }

  /** Goes on with the oldest withdrawal, over so many tickets. */
  public void dropWithdrawn(int limit) {
    Withdrawing oldest = head.getWithdrawals().get(0);
    PoolWithdrawal withdrawal = oldest.getWithdrawal();
    Collection<PoolTicketRow> rows =
        table
            .range(
                Keys.ticket(withdrawal.getDagId(), oldest.getNext()),
                Keys.ticket(withdrawal.getDagId(), withdrawal.getThrough() + 1),
                false,
                limit,
                PoolTicketRow.class)
            .values();
    for (PoolTicketRow row : rows) {
      oldest.setNext(row.getTicket().getNumber() + 1);
      if (row.getPlace() != null && covers(withdrawal, row.getTicket())) {
        release(row.getTicket());
      }
    }
    if (rows.size() < limit) {
      head.getWithdrawals().remove(0);
    }
  }

  private static boolean covers(PoolWithdrawal withdrawal, Ticket ticket) {
    return ticket.getDagId().equals(withdrawal.getDagId())
        && ticket.getNumber() <= withdrawal.getThrough()
        && (withdrawal.getRunId() == null || ticket.getRunId().equals(withdrawal.getRunId()));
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
    ranks.countTicket(row.getPriority(), -1);
  }

  private PoolTicketRow rowOf(String key) {
    return requireNonNull(table.get(key, PoolTicketRow.class));
  }
}
