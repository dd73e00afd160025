package dev.belfry.embedded;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Tries;
import dev.belfry.text.Spelling;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.common.requests.TransactionResult;
import org.apache.kafka.common.requests.WriteTxnMarkersRequest;
import org.apache.kafka.common.requests.WriteTxnMarkersRequest.TxnMarkerEntry;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the transactions that a partition still holds open although their coordinator is done with
 * them. Each gets the ending that the coordinator recorded: aborting one that was committed
 * elsewhere, as Kafka's own tool would, loses events.
 */
final class HangingTransactions {
  private static final Logger LOG = LoggerFactory.getLogger(HangingTransactions.class);
  private static final Set<TransactionState> COMPLETING =
      EnumSet.of(
          TransactionState.PREPARE_COMMIT,
          TransactionState.PREPARE_ABORT,
          TransactionState.PREPARE_EPOCH_FENCE);
  private static final int MAX_ROUNDS = 300;

  private record Open(TopicPartition partition, ProducerState producer) {}

  private final Admin admin;

  private HangingTransactions(Admin admin) {
    this.admin = admin;
  }

  /** Returns how many it ended. */
  static int endAll(EmbeddedKafka.Options kafka)
      throws InterruptedException, ExecutionException, IOException {
    try (Admin admin = Admin.create(new HashMap<>(kafka.clientSettings()))) {
      List<TxnMarkerEntry> markers = new HangingTransactions(admin).missingMarkers();
      if (!markers.isEmpty()) {
        LOG.warn(
            "Ending {} that the last stop left hanging",
            Spelling.count(markers.size(), "transaction"));
        try (var connection = new BrokerConnection(kafka)) {
          connection.call(new WriteTxnMarkersRequest.Builder(markers));
        }
      }
      return markers.size();
    }
  }

  private List<TxnMarkerEntry> missingMarkers() throws InterruptedException, ExecutionException {
    List<TopicPartition> partitions =
        admin
            .describeTopics(
                admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get())
            .allTopicNames()
            .get()
            .values()
            .stream()
            .flatMap(
                topic ->
                    topic.partitions().stream()
                        .map(partition -> new TopicPartition(topic.name(), partition.partition())))
            .toList();
    Tries tries = Tries.upTo(MAX_ROUNDS, Duration.ofMillis(100));
    while (tries.next()) {
      List<Open> before = open(partitions);
      Map<Long, TransactionDescription> known =
          before.isEmpty() ? Map.of() : coordinatorsView(before);
      // One that was open both before and after the coordinator's answer did not simply end
      // meanwhile.
      if (before.isEmpty()
          || (known.values().stream()
                  .noneMatch(transaction -> COMPLETING.contains(transaction.state()))
              && open(partitions).containsAll(before))) {
        return before.stream()
            .flatMap(open -> markerFor(open, known.get(open.producer().producerId())).stream())
            .toList();
      }
    }
    throw new BelfryException("its transactions do not settle");
  }

  private static Optional<TxnMarkerEntry> markerFor(
      Open open, @Nullable TransactionDescription transaction) {
    if (transaction != null && transaction.state() == TransactionState.ONGOING) {
      return Optional.empty();
    }
    boolean committed =
        transaction != null && transaction.state() == TransactionState.COMPLETE_COMMIT;
    ProducerState producer = open.producer();
    int epoch =
        Math.max(producer.producerEpoch(), transaction == null ? 0 : transaction.producerEpoch());
    return Optional.of(
        new TxnMarkerEntry(
            producer.producerId(),
            (short) epoch,
            Math.max(0, producer.coordinatorEpoch().orElse(0)),
            committed ? TransactionResult.COMMIT : TransactionResult.ABORT,
            List.of(open.partition()),
            (short) 0));
  }

  private List<Open> open(List<TopicPartition> partitions)
      throws InterruptedException, ExecutionException {
    return admin.describeProducers(partitions).all().get().entrySet().stream()
        .flatMap(
            state ->
                state.getValue().activeProducers().stream()
                    .filter(producer -> producer.currentTransactionStartOffset().isPresent())
                    .map(producer -> new Open(state.getKey(), producer)))
        .toList();
  }

  private Map<Long, TransactionDescription> coordinatorsView(List<Open> open)
      throws InterruptedException, ExecutionException {
    // Unlike a listing, this waits until the coordinator has loaded its log.
    try {
      admin.describeTransactions(List.of("belfry-probe")).all().get();
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof TransactionalIdNotFoundException)) {
        throw e;
      }
    }
    List<String> ids =
        admin
            .listTransactions(
                new ListTransactionsOptions()
                    .filterProducerIds(
                        open.stream().map(found -> found.producer().producerId()).toList()))
            .all()
            .get()
            .stream()
            .map(TransactionListing::transactionalId)
            .toList();
    return admin.describeTransactions(ids).all().get().values().stream()
        .collect(Collectors.toMap(TransactionDescription::producerId, Function.identity()));
  }
}
