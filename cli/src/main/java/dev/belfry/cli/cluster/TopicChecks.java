package dev.belfry.cli.cluster;

import static java.util.Comparator.comparing;

import dev.belfry.client.Cluster;
import dev.belfry.client.TopicCreator;
import dev.belfry.client.TopicPlans;
import dev.belfry.client.TopicRepair;
import dev.belfry.client.TopicSurvey;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;

/** Whether the topics are as they should be, or a scheduler could make them so. It changes none. */
record TopicChecks(Cluster cluster, Admin admin, TopicPlans plans) {
  /** The worst of what it finds. */
  Finding topics(boolean asScheduler) {
    TopicSurvey survey = TopicSurvey.take(cluster, admin, plans);
    if (!survey.resized().isEmpty()) {
      return partitions(survey.resized());
    }
    List<Finding> findings = new ArrayList<>();
    if (!survey.missing().isEmpty()) {
      findings.add(creation(survey.missing(), asScheduler));
    }
    if (!survey.differences().isEmpty()) {
      findings.add(settings(survey.differences()));
    }
    findings.add(replicas(survey));
    return Collections.max(findings, comparing(Finding::grade));
  }

  private Finding partitions(List<TopicSurvey.Resized> resized) {
    return Finding.failed(
        "topic.partitions is "
            + cluster.config().get("topic.partitions").orElse("not set")
            + ", but "
            + Finding.some(
                resized.stream()
                    .map(it -> it.topic() + " has " + it.actual() + " instead of " + it.planned())
                    .toList()),
        "set it to what it was when they were created. If partitions were added since, start afresh under another topic.prefix");
  }

  private Finding creation(List<String> missing, boolean asScheduler) {
    String found = "there is no " + Finding.some(missing);
    try {
      Set<String> leftOut = new TopicCreator(cluster, admin, plans).rehearse(missing);
      return Finding.warning(
          found
              + ". Kafka would create them"
              + (leftOut.isEmpty() ? "" : ", with its own " + String.join(", ", leftOut)),
          "start a scheduler, which creates them");
    } catch (BelfryException e) {
      if (e.getCause() instanceof RetriableException) {
        throw e;
      }
      return e.getCause() instanceof AuthorizationException
          ? new Finding(
              asScheduler ? Finding.Grade.FAILED : Finding.Grade.WARNING,
              found + ", and these credentials may not create them",
              "start a scheduler that may, or create those that `belfry topics` lists")
          : Finding.failed(
              found + ", and a scheduler could not create them", BelfryException.describe(e));
    }
  }

  private Finding settings(List<TopicSurvey.Difference> differences) {
    return new TopicRepair(cluster, admin)
        .rehearse(differences).stream()
            .map(
                left ->
                    new Finding(
                        left.isFatal() ? Finding.Grade.FAILED : Finding.Grade.WARNING,
                        left.problem(),
                        left.remedy()))
            .max(comparing(Finding::grade))
            .orElse(
                Finding.warning(
                    Finding.some(differences.stream().map(Object::toString).toList()),
                    "start or restart a scheduler, which puts that right"));
  }

  private Finding replicas(TopicSurvey survey) {
    List<TopicPartitionInfo> partitions =
        survey.found().stream().flatMap(topic -> topic.partitions().stream()).toList();
    if (partitions.isEmpty()) {
      return Finding.unchecked("these credentials may see none under " + cluster.name(""));
    }
    if (partitions.stream().anyMatch(each -> each.isr().size() < each.replicas().size())) {
      return Finding.warning(
          "some replicas are out of sync", "bring back the brokers that are away");
    }
    int fewest = partitions.stream().mapToInt(each -> each.replicas().size()).min().orElseThrow();
    int brokers = cluster.await(admin.describeCluster().nodes()).size();
    return fewest < Math.min(TopicPlans.USUAL_REPLICAS, brokers)
        ? Finding.warning(
            "some have only " + Spelling.count(fewest, "replica"),
            "add replicas with kafka-reassign-partitions.sh, and raise min.insync.replicas")
        : Finding.ok(
            survey.found().size()
                + " under "
                + cluster.name("")
                + ", with "
                + Spelling.count(fewest, "replica")
                + (survey.hidden().isEmpty()
                    ? ""
                    : ". These credentials may not see all settings"));
  }
}
