package dev.belfry.callbacks;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.Role;
import dev.belfry.client.Threads;
import dev.belfry.client.Topic;
import dev.belfry.client.TopicReader;
import dev.belfry.protocol.Position;
import dev.belfry.schemas.BelfryException;
import dev.belfry.templates.web.Escapes;
import dev.belfry.text.Spelling;
import dev.belfry.worker.ActionResult;
import dev.belfry.worker.Mailer;
import dev.belfry.worker.Recipients;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Mails a list of the runs that are running long, once in each period. Of all workers, the one that
 * holds the group's only partition does.
 */
public final class Digest implements Role {
  public record Options(Recipients to, Duration every) {}

  private static final Logger LOG = LoggerFactory.getLogger(Digest.class);
  private static final String GROUP = "digest";
  private static final Duration RETRY = Duration.ofSeconds(30);

  private final GroupReader.Membership membership;
  private final Options options;
  private final Mailer mailer;
  private final CompletableFuture<Void> ended;
  private volatile boolean closing;

  /** Who has the digest of a period that could not be sent to all. */
  private Map<Long, List<String>> progress = Map.of();

  Digest(GroupReader.Membership membership, Options options, Mailer mailer) {
    if (!mailer.isConfigured()) {
      throw new BelfryException("digest.to is set, but smtp.host is not");
    }
    this.membership = membership;
    this.options = options;
    this.mailer = mailer;
    this.ended = Threads.start(GROUP, this::run);
  }

  private void run() {
    KafkaConsumer<String, byte[]> consumer = membership.join(GROUP);
    try {
      consumer.subscribe(List.of(membership.cluster().name(Topic.POSITIONS)));
      long due = 0;
      while (!closing) {
        consumer.poll(Duration.ofMillis(250));
        consumer.pause(consumer.assignment());
        if (!consumer.assignment().isEmpty() && isDue(due)) {
          due = sendIfDue();
        }
      }
    } finally {
      consumer.close(GroupReader.LEAVE);
    }
  }

  /** A time that is over a period away was set before the clock went back. */
  private boolean isDue(long time) {
    long left = time - System.currentTimeMillis();
    return left <= 0 || left > options.every().toMillis();
  }

  /**
   * Returns when to look again. The start of the last period that was dealt with is stored, for
   * whichever worker comes next.
   */
  private long sendIfDue() {
    long period = options.every().toMillis();
    long start = System.currentTimeMillis() / period * period;
    try {
      Position last = membership.stored().get(GROUP);
      if (last != null && last.getOffset() < start) {
        List<LongRun> runs =
            LongRun.in(TopicReader.statuses(membership.cluster(), null), Instant.now()).stream()
                .filter(run -> run.status().getLongRunning())
                .toList();
        if (!runs.isEmpty()) {
          send(runs, start);
        }
      }
      Threads.awaitEnd(membership.store(GROUP, start), RETRY);
      return start + period;
    } catch (BelfryException | RetriableException e) {
      LOG.warn("Cannot send the digest just now: {}", BelfryException.describe(e));
      return System.currentTimeMillis() + Math.min(period, RETRY.toMillis());
    }
  }

  /** Throws if another try could reach someone more. */
  private void send(List<LongRun> runs, long period) {
    ActionResult result =
        mailer.send(mailOf(runs, period), progress.getOrDefault(period, List.of()));
    progress = Map.of(period, result.retry().progress());
    if (result.retry().isFutile()) {
      LOG.warn("Of the digest, {}", result.error());
    } else if (result.isFailure()) {
      throw new BelfryException(requireNonNull(result.error()));
    }
  }

  private Mailer.Mail mailOf(List<LongRun> runs, long period) {
    var text = new StringBuilder();
    var html =
        new StringBuilder(
            "<table style=\"font:15px/1.5 sans-serif;text-align:left\" cellpadding=\"4\"><tr><th>DAG</th><th>Run</th><th>Current</th><th>Mean</th></tr>");
    for (LongRun run : runs) {
      String url = run.status().getUrl();
      String name = Escapes.html(run.status().getRunId());
      text.append(
          "%s %s: %s against a mean of %s%s\n"
              .formatted(
                  run.dagId(),
                  run.status().getRunId(),
                  run.current(),
                  run.mean(),
                  url == null ? "" : "\n  " + url));
      html.append(
          "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>"
              .formatted(
                  Escapes.html(run.dagId()),
                  url == null ? name : "<a href=\"" + Escapes.html(url) + "\">" + name + "</a>",
                  run.current(),
                  run.mean()));
    }
    String subject =
        "[Belfry] "
            + Spelling.count(runs.size(), "run")
            + (runs.size() == 1 ? " is" : " are")
            + " running long";
    return new Mailer.Mail(
        options.to(),
        subject,
        html + "</table>",
        text.toString(),
        membership.cluster().name(GROUP) + period);
  }

  @Override
  public CompletableFuture<Void> ready() {
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public CompletableFuture<Void> ended() {
    return ended;
  }

  @Override
  public void close() {
    closing = true;
    Threads.awaitEnd(ended, RETRY);
  }
}
