package dev.belfry.worker;

import dev.belfry.client.Topic;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.specific.SpecificRecord;

/** Keeps a worker's reports. None is confirmed until a test says so. */
public final class RecordedReports implements ReportSender {
  public record Sent(int partition, SpecificRecord body, CompletableFuture<Void> written) {}

  private final List<Sent> sent = new CopyOnWriteArrayList<>();

  public List<Sent> sent() {
    return List.copyOf(sent);
  }

  public <T> List<T> of(Class<T> type) {
    return sent.stream().map(Sent::body).filter(type::isInstance).map(type::cast).toList();
  }

  public void confirmAll() {
    sent.forEach(report -> report.written().complete(null));
  }

  public void clear() {
    sent.clear();
  }

  @Override
  public CompletableFuture<Void> send(String dagId, SpecificRecord body) {
    return sendOnce(Topic.partitionOf(dagId, partitions()), dagId, body);
  }

  @Override
  public CompletableFuture<Void> sendOnce(int partition, String key, SpecificRecord body) {
    var report = new Sent(partition, body, new CompletableFuture<>());
    sent.add(report);
    return report.written();
  }

  @Override
  public int partitions() {
    return 3;
  }

  @Override
  public long skewMillis() {
    return 0;
  }
}
