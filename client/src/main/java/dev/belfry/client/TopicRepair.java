package dev.belfry.client;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.belfry.client.TopicSurvey.Difference;
import dev.belfry.schemas.BelfryException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;

/** Changes those settings of existing topics that differ, and no others. */
public record TopicRepair(Cluster cluster, Admin admin) {
  /** The topics on which one setting stays wrong, and why the first of them does. */
  public record Leftover(List<Difference> differences, String why) {
    public boolean isFatal() {
      return differences.get(0).setting().isRequired();
    }

    public String problem() {
      int others = differences.size() - 1;
      return differences.get(0)
          + (others == 0 ? "" : " (it differs on " + others + " more)")
          + ", and "
          + why;
    }

    public String remedy() {
      TopicSetting setting = differences.get(0).setting();
      return "give the topics the values that `belfry topics` lists"
          + (setting.key().equals("retention.ms") && setting.need() == TopicSetting.Need.WANTED
              ? ", or set events.retention and logs.retention to what they have"
              : "");
    }
  }

  /** Returns what it could not put right. */
  List<Leftover> apply(List<Difference> differences) {
    return send(differences, false);
  }

  /** Does the same, except that Kafka only says whether it would change them. */
  public List<Leftover> rehearse(List<Difference> differences) {
    return send(differences, true);
  }

  /** Kafka takes or refuses a topic's changes together, so each setting has its own request. */
  private List<Leftover> send(List<Difference> differences, boolean validateOnly) {
    return differences.stream()
        .collect(groupingBy(found -> found.setting().need() + " " + found.setting().key()))
        .entrySet()
        .stream()
        .sorted(Map.Entry.comparingByKey())
        .map(alike -> alter(alike.getValue(), validateOnly))
        .filter(left -> !left.differences().isEmpty())
        .toList();
  }

  private Leftover alter(List<Difference> alike, boolean validateOnly) {
    if (alike.get(0).setting().need() == TopicSetting.Need.INITIAL) {
      return new Leftover(alike, "Belfry sets that only on a new topic");
    }
    Map<ConfigResource, Collection<AlterConfigOp>> request = new HashMap<>();
    for (Difference found : alike) {
      var entry = new ConfigEntry(found.setting().key(), found.setting().value());
      request.put(
          TopicSurvey.resource(found.topic()),
          List.of(new AlterConfigOp(entry, AlterConfigOp.OpType.SET)));
    }
    Map<ConfigResource, KafkaFuture<Void>> answers =
        admin
            .incrementalAlterConfigs(request, new AlterConfigsOptions().validateOnly(validateOnly))
            .values();
    List<Difference> refused = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    for (Difference found : alike) {
      cluster
          .refusalOf(requireNonNull(answers.get(TopicSurvey.resource(found.topic()))))
          .ifPresent(
              refusal -> {
                refused.add(found);
                reasons.add(reasonFor(refusal));
              });
    }
    return new Leftover(refused, reasons.stream().findFirst().orElse(""));
  }

  private static String reasonFor(ApiException refusal) {
    return refusal instanceof AuthorizationException
        ? "these credentials may not change it"
        : "Kafka refuses to change it: "
            + BelfryException.describe(refusal).replaceFirst("\\.$", "");
  }
}
