package dev.belfry.model;

import dev.belfry.plugin.Action;
import dev.belfry.plugin.Listener;
import dev.belfry.plugin.Plugin;
import dev.belfry.plugin.Timetable;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.Event;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * The plugins in a folder. Each jar there, and each folder of jars, has a class loader of its own.
 */
public final class Plugins {
  public static final Plugins NONE = new Plugins(List.of());

  private record Found(
      Class<?> kind, String name, ServiceLoader.Provider<? extends Plugin> provider, Path source) {}

  private final List<Found> found;

  private Plugins(List<Found> found) {
    this.found = found;
  }

  /** A folder that does not exist has no plugins. */
  public static Plugins in(Path folder) {
    List<Found> found = new ArrayList<>();
    for (Path source : children(folder)) {
      List<Path> jars =
          (Files.isDirectory(source) ? children(source) : List.of(source))
              .stream()
                  .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                  .toList();
      if (!jars.isEmpty()) {
        load(source, jars, found);
      }
    }
    return new Plugins(found);
  }

  public List<String> names(Class<? extends Plugin> kind) {
    return found.stream().filter(plugin -> plugin.kind() == kind).map(Found::name).toList();
  }

  /** A new instance. */
  public <T extends Plugin> T create(Class<T> kind, String name) {
    return found.stream()
        .filter(plugin -> plugin.kind() == kind && plugin.name().equals(name))
        .findFirst()
        .map(plugin -> kind.cast(plugin.provider().get()))
        .orElseThrow(
            () ->
                new InvalidValue(
                    "there is no " + kind.getSimpleName() + " plugin '" + name + "'",
                    Spelling.hint(name, names(kind)).orElse("put its jar in the plugins folder")));
  }

  /**
   * Libraries find their resources through the context class loader, which must be the plugin's.
   */
  public static <T> T callIn(Plugin plugin, Callable<T> call) throws Exception {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(plugin.getClass().getClassLoader());
    try {
      return call.call();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private static void load(Path source, List<Path> jars, List<Found> found) {
    try {
      List<URL> urls = new ArrayList<>();
      for (Path jar : jars) {
        // A class loader would pass over a damaged jar in silence.
        new JarFile(jar.toFile()).close();
        urls.add(jar.toUri().toURL());
      }
      var loader = new IsolatingLoader(urls.toArray(URL[]::new));
      for (Class<? extends Plugin> kind : List.of(Timetable.class, Action.class, Listener.class)) {
        ServiceLoader.load(kind, loader).stream()
            .forEach(
                provider -> add(new Found(kind, provider.get().name(), provider, source), found));
      }
    } catch (IOException | ServiceConfigurationError | LinkageError e) {
      throw new BelfryException(
          "cannot load the plugin " + source + ": " + BelfryException.describe(e), e);
    }
  }

  private static void add(Found plugin, List<Found> found) {
    for (Found other : found) {
      if (other.kind() == plugin.kind() && other.name().equals(plugin.name())) {
        throw new BelfryException(
            "both "
                + other.source()
                + " and "
                + plugin.source()
                + " have a "
                + plugin.kind().getSimpleName()
                + " named "
                + plugin.name());
      }
    }
    found.add(plugin);
  }

  private static List<Path> children(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    } catch (IOException e) {
      throw new BelfryException("cannot read the plugins in " + folder, e);
    }
  }

  /** Shows a plugin the JDK, the plugin API and the events, and nothing else of Belfry. */
  private static final class IsolatingLoader extends URLClassLoader {
    private static final List<String> SHARED =
        List.of("dev.belfry.plugin.", "dev.belfry.events.", "org.apache.avro.", "org.slf4j.");

    IsolatingLoader(URL[] jars) {
      super(jars, ClassLoader.getPlatformClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      return name.equals(Event.class.getName()) || SHARED.stream().anyMatch(name::startsWith)
          ? Plugin.class.getClassLoader().loadClass(name)
          : super.loadClass(name, resolve);
    }
  }
}
