package dev.belfry.client;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Tries;
import java.time.Duration;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the topics that are missing, and puts right what differs in those that exist. */
public final class TopicSetup {
  /** A retention of null keeps events for ever. */
  public record Options(int partitions, @Nullable Duration eventRetention, Duration logRetention) {
    public int partitionsOf(Topic topic) {
      return topic.kind() == Topic.Kind.INPUT || topic.kind() == Topic.Kind.SMALL_TABLE
          ? 1
          : partitions;
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);

  private final Cluster cluster;
  private final Admin admin;
  private final TopicPlans plans;
  private final TopicCreator creator;

  public TopicSetup(Cluster cluster, Admin admin, Options options) {
    this.cluster = cluster;
    this.admin = admin;
    this.plans = new TopicPlans(cluster.config(), options);
    this.creator = new TopicCreator(cluster, admin, plans);
  }

  /** If all is as planned, it needs only the right to describe the topics and their settings. */
  public void ensureTopics() {
    TopicSurvey survey = survey();
    if (!survey.missing().isEmpty()) {
      Set<String> leftOut = creator.create(survey.missing());
      if (!leftOut.isEmpty()) {
        LOG.info("Kafka refuses Belfry's {}, so its own values apply", String.join(", ", leftOut));
      }
      // A service may ignore a setting, and someone else may have created a topic meanwhile.
      survey = surveyOnceAllExist();
    }
    if (!survey.hidden().isEmpty()) {
      LOG.warn(
          "The settings of {} are unchecked, because these credentials may not see them."
              + " `belfry acls` lists the rights of a scheduler",
          String.join(", ", survey.hidden()));
    }
    for (TopicRepair.Leftover left : new TopicRepair(cluster, admin).apply(survey.differences())) {
      String message = left.problem() + ". To fix it, " + left.remedy();
      if (left.isFatal()) {
        throw new BelfryException(message);
      }
      LOG.warn("{}", message);
    }
  }

  /** Brokers hear of a new topic a moment after the controller has created it. */
  private TopicSurvey surveyOnceAllExist() {
    Tries tries = Tries.upTo(100, Duration.ofMillis(100));
    while (tries.next()) {
      TopicSurvey survey = survey();
      if (survey.missing().isEmpty()) {
        return survey;
      }
    }
    throw new UnknownTopicOrPartitionException("the new topics have not appeared yet");
  }

  private TopicSurvey survey() {
    TopicSurvey survey = TopicSurvey.take(cluster, admin, plans);
    // A DAG's state lives in the partition that its id hashes to, so another count would orphan it.
    if (!survey.resized().isEmpty()) {
      TopicSurvey.Resized first = survey.resized().get(0);
      throw new BelfryException(
          ("expected %s to have %d partitions, but it has %d. The count is fixed when the topics are created: "
                  + "set topic.partitions to what it was then, or start afresh under another topic.prefix")
              .formatted(first.topic(), first.planned(), first.actual()));
    }
    return survey;
  }
}
