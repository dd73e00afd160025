package dev.belfry.cli.cluster;

import dev.belfry.cli.common.Subcommand;
import dev.belfry.client.Cluster;
import dev.belfry.client.Topic;
import dev.belfry.text.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** One thing that a role may do, from the table that the distribution ships. */
record Permission(ResourcePattern resource, AclOperation operation) {
  static Map<String, List<Permission>> byRole(Cluster cluster) {
    Map<String, List<Permission>> roles = new LinkedHashMap<>();
    Resources.text(Permission.class, "/acls.txt")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> List.of(line.split(" +")))
        .forEach(
            cells -> {
              List<Permission> own = roles.computeIfAbsent(cells.get(0), role -> new ArrayList<>());
              for (String name :
                  cells.stream()
                      .skip(3)
                      .flatMap(
                          name ->
                              name.equals("events")
                                  ? Topic.events().stream().map(cluster::name)
                                  : Stream.of(cluster.name(name)))
                      .toList()) {
                var resource =
                    new ResourcePattern(
                        ResourceType.fromString(cells.get(1)),
                        name.replace("*", ""),
                        name.endsWith("*") ? PatternType.PREFIXED : PatternType.LITERAL);
                Arrays.stream(cells.get(2).split(","))
                    .forEach(
                        operation ->
                            own.add(new Permission(resource, AclOperation.fromString(operation))));
              }
            });
    return roles;
  }

  static List<Permission> of(Cluster cluster, String role) {
    Map<String, List<Permission>> roles = byRole(cluster);
    return Optional.ofNullable(roles.get(role.toLowerCase(Locale.ROOT)))
        .orElseThrow(
            () ->
                new Subcommand.WrongUsage(
                    "there is no role '"
                        + role
                        + "'; the roles are "
                        + String.join(", ", roles.keySet())));
  }

  AclBinding grantedTo(String principal) {
    return new AclBinding(
        resource, new AccessControlEntry(principal, "*", operation, AclPermissionType.ALLOW));
  }

  boolean covers(ResourceType type, String name) {
    return resource.resourceType() == type
        && (isPrefix() ? name.startsWith(resource.name()) : name.equals(resource.name()));
  }

  boolean isPrefix() {
    return resource.patternType() == PatternType.PREFIXED;
  }
}
