package dev.belfry.model.document;

import dev.belfry.schemas.BelfryException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files in and below a folder, through links, and the places that could not be looked into.
 * Whatever is hidden is left out, unless its name is wanted.
 *
 * @param files those with a wanted name, even if they cannot be opened
 * @param unreadable folders, each with the reason
 * @param deadLinks links of other names that lead nowhere, and may have led to a folder
 */
public record Listing(
    SortedSet<Path> files, SortedMap<Path, String> unreadable, SortedSet<Path> deadLinks) {

  /** A path that is no folder is its own listing, whatever its name. */
  public static Listing of(Path path, Pattern wanted) {
    var listing = new Listing(new TreeSet<>(), new TreeMap<>(), new TreeSet<>());
    if (Files.isDirectory(path)) {
      new Walk(path, wanted, listing).run();
    } else {
      listing.files.add(path);
    }
    return listing;
  }

  /** Enters each folder once, and by its own name rather than a link's where it can. */
  private static final class Walk {
    private final Path root;
    private final Pattern wanted;
    private final Listing listing;
    private final Deque<Path> waiting = new ArrayDeque<>();
    private final Set<Path> entered = new HashSet<>();

    Walk(Path root, Pattern wanted, Listing listing) {
      this.root = root;
      this.wanted = wanted;
      this.listing = listing;
    }

    void run() {
      for (Path folder = root; folder != null; folder = waiting.pollFirst()) {
        try {
          enter(folder);
        } catch (IOException e) {
          cannotRead(folder, e);
        } catch (UncheckedIOException e) {
          cannotRead(folder, e);
        }
      }
    }

    private void enter(Path folder) throws IOException {
      Path real = folder.toRealPath();
      if (!entered.add(real)) {
        return;
      }
      try (Stream<Path> children = Files.list(folder)) {
        children.sorted().forEach(child -> visit(child, real));
      }
    }

    private void visit(Path child, Path realFolder) {
      String name = child.getFileName().toString();
      boolean isWanted = wanted.matcher(name).matches();
      if (name.startsWith(".") && !isWanted) {
        return;
      }
      try {
        BasicFileAttributes target = Files.readAttributes(child, BasicFileAttributes.class);
        if (!target.isDirectory()) {
          // Reading a named pipe would never end.
          if (isWanted && target.isRegularFile()) {
            listing.files.add(child);
          }
        } else if (!Files.isSymbolicLink(child)) {
          waiting.addFirst(child);
        } else if (!leadsUp(child.toRealPath(), realFolder)) {
          waiting.addLast(child);
        }
      } catch (IOException e) {
        if (Files.isSymbolicLink(child)) {
          (isWanted ? listing.files : listing.deadLinks).add(child);
        } else if (!(e instanceof NoSuchFileException)) {
          cannotRead(child, e);
        }
      }
    }

    /** Such a link is a loop, and following it would take in everything beside the folder too. */
    private boolean leadsUp(Path target, Path realFolder) throws IOException {
      return realFolder.startsWith(target) || root.toRealPath().startsWith(target);
    }

    private void cannotRead(Path path, Exception cause) {
      listing.unreadable.put(
          path,
          cause instanceof AccessDeniedException
              ? "permission denied"
              : BelfryException.describe(cause));
    }
  }
}
