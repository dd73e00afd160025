package dev.belfry.cli.cluster;

import static java.util.stream.Collectors.joining;

import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.TopicPlan;
import dev.belfry.client.TopicPlans;
import dev.belfry.client.TopicSetting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

@CommandLine.Command(
    name = "topics",
    description =
        "List the Kafka topics and their settings, in order to create them ahead of time.")
public final class TopicsCommand implements Subcommand {
  @Mixin Format format = new Format();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    var plans = new TopicPlans(settings.config(), settings.topics());
    int replicas = plans.chosenReplicas().orElse(TopicPlans.USUAL_REPLICAS);
    format.print(
        terminal,
        plans.names().stream().map(name -> plans.of(name, replicas)).toList(),
        TopicsCommand::jsonOf,
        List.of("TOPIC", "PARTITIONS", "REPLICAS", "REQUIRED", "ADVISED"),
        topic ->
            List.of(
                topic.name(),
                Integer.toString(topic.partitions()),
                Integer.toString(topic.replicas()),
                settingsOf(topic, true),
                settingsOf(topic, false)),
        "");
    return true;
  }

  private static Map<String, @Nullable Object> jsonOf(TopicPlan topic) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("name", topic.name());
    json.put("partitions", topic.partitions());
    json.put("replicas", topic.replicas());
    json.put("config", topic.config());
    json.put(
        "required",
        topic.settings().stream()
            .filter(TopicSetting::isRequired)
            .map(TopicSetting::key)
            .sorted()
            .toList());
    return json;
  }

  private static String settingsOf(TopicPlan topic, boolean required) {
    return topic.settings().stream()
        .filter(setting -> setting.isRequired() == required)
        .map(TopicSetting::toString)
        .sorted()
        .collect(joining(","));
  }
}
