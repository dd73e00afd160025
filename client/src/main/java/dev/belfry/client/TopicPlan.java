package dev.belfry.client;

import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How one topic should be.
 *
 * @param settings with those that matter least at the end
 */
public record TopicPlan(String name, int partitions, int replicas, List<TopicSetting> settings) {
  public SortedMap<String, String> config() {
    SortedMap<String, String> config = new TreeMap<>();
    settings.forEach(setting -> config.put(setting.key(), setting.value()));
    return config;
  }

  TopicPlan without(Set<String> keys) {
    return new TopicPlan(
        name,
        partitions,
        replicas,
        settings.stream().filter(setting -> !keys.contains(setting.key())).toList());
  }
}
