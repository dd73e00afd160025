package dev.belfry.cli.cluster;

import dev.belfry.cli.common.Format;
import dev.belfry.cli.common.Settings;
import dev.belfry.cli.common.Subcommand;
import dev.belfry.cli.common.Terminal;
import dev.belfry.client.Cluster;
import dev.belfry.schemas.AvroJson;
import dev.belfry.text.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AclBinding;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "acls",
    description = "List the Kafka ACLs that roles need, or create them.")
public final class AclsCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "ROLE=PRINCIPAL",
      description =
          "Such as scheduler=User:belfry-scheduler. The roles are scheduler, task-worker, callback-worker, console, operator and viewer.")
  List<String> grants = new ArrayList<>();

  @Option(
      names = "--apply",
      description = "Create them, which takes an administrator's credentials.")
  boolean apply;

  @Mixin Format format = new Format();

  @Override
  public boolean run(Terminal terminal, Settings settings) {
    Cluster cluster = settings.cluster();
    List<AclBinding> acls =
        grants.stream().flatMap(grant -> aclsOf(grant, cluster)).distinct().toList();
    if (apply) {
      try (Admin admin = cluster.admin()) {
        cluster.await(admin.createAcls(acls).all());
      }
      terminal.note("Created " + Spelling.count(acls.size(), "ACL") + ".");
    }
    List<String> columns = List.of("PRINCIPAL", "OPERATION", "RESOURCE", "PATTERN", "NAME");
    format.print(
        terminal,
        acls.stream().map(AclsCommand::cellsOf).toList(),
        cells -> {
          Map<String, @Nullable Object> json = new LinkedHashMap<>();
          IntStream.range(0, cells.size())
              .forEach(
                  index -> json.put(columns.get(index).toLowerCase(Locale.ROOT), cells.get(index)));
          return json;
        },
        columns,
        cells -> cells,
        "");
    return true;
  }

  private static Stream<AclBinding> aclsOf(String grant, Cluster cluster) {
    String[] parts = grant.split("=", 2);
    if (parts.length < 2 || !parts[1].matches("\\w+:.+")) {
      throw new WrongUsage(
          "expected a role and its principal, such as scheduler=User:belfry-scheduler, but found '"
              + grant
              + "'");
    }
    return Permission.of(cluster, parts[0]).stream()
        .map(permission -> permission.grantedTo(parts[1]));
  }

  private static List<String> cellsOf(AclBinding acl) {
    return List.of(
        acl.entry().principal(),
        AvroJson.word(acl.entry().operation()),
        AvroJson.word(acl.pattern().resourceType()),
        AvroJson.word(acl.pattern().patternType()),
        acl.pattern().name());
  }
}
