package dev.belfry.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.commands.Command;
import dev.belfry.events.Callback;
import dev.belfry.events.SlaMissed;
import dev.belfry.plugin.Listener;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.Event;
import dev.belfry.schemas.Json;
import dev.belfry.schemas.registry.AvroSerde;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginsTest {
  public static final class Quiet implements Listener {
    @Override
    public String name() {
      return "quiet";
    }
  }

  @Test
  void aPluginSeesThePluginApiAndTheEventsAndNothingElseOfBelfry(@TempDir Path folder)
      throws Exception {
    String file = Quiet.class.getName().replace('.', '/') + ".class";
    try (var jar = new JarOutputStream(Files.newOutputStream(folder.resolve("quiet.jar")));
        InputStream compiled = Quiet.class.getResourceAsStream("/" + file)) {
      jar.putNextEntry(new JarEntry(file));
      compiled.transferTo(jar);
      jar.putNextEntry(new JarEntry("META-INF/services/" + Listener.class.getName()));
      jar.write(Quiet.class.getName().getBytes(UTF_8));
    }

    ClassLoader loader =
        Plugins.in(folder).create(Listener.class, "quiet").getClass().getClassLoader();

    for (Class<?> shared : List.of(Listener.class, Event.class, SlaMissed.class, Callback.class)) {
      assertThat(loader.loadClass(shared.getName())).isSameAs(shared);
    }
    for (Class<?> hidden :
        List.of(Json.class, ClientConfig.class, AvroSerde.class, Command.class, Plugins.class)) {
      assertThatThrownBy(() -> loader.loadClass(hidden.getName()))
          .isInstanceOf(ClassNotFoundException.class);
    }
  }
}
