package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.belfry.client.Threads;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;

/** Passes on what one script writes to a FIFO. Nothing written before {@link #close} is lost. */
final class ScriptOutput implements AutoCloseable {
  private static final ExecutorService READERS =
      Executors.newCachedThreadPool(Threads.named("output"));

  /** Closing a channel ends a read that waits, and lets one that has data return it. */
  private final FileChannel channel;

  /** The same FIFO, for what it still holds once the channel is closed. */
  private final InputStream rest;

  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private boolean started;

  private ScriptOutput(FileChannel channel, InputStream rest) {
    this.channel = channel;
    this.rest = rest;
  }

  /** A FIFO drops its data when nobody has it open. So call this before the script starts. */
  static ScriptOutput open(Path fifo) throws IOException {
    // Opening a FIFO for reading waits for a writer. So be that writer, for a moment.
    FileChannel writer = FileChannel.open(fifo, READ, WRITE);
    FileChannel channel = null;
    try {
      channel = FileChannel.open(fifo, READ);
      return new ScriptOutput(channel, new FileInputStream(fifo.toFile()));
    } catch (IOException e) {
      IOUtils.closeQuietly(channel);
      throw e;
    } finally {
      IOUtils.closeQuietly(writer);
    }
  }

  /** A FIFO with no writer reads as ended. So call this only once the script has been given it. */
  void start(Consumer<String> log) {
    READERS.execute(() -> read(log));
    started = true;
  }

  /** Until it is closed, this completes only when no process has the FIFO open for writing. */
  CompletableFuture<Void> ended() {
    return ended;
  }

  /** Returns once the log has all that was written so far, however slowly it takes it. */
  @Override
  public void close() {
    IOUtils.closeQuietly(channel);
    if (started) {
      ended.join();
    } else {
      IOUtils.closeQuietly(rest);
    }
  }

  private void read(Consumer<String> log) {
    var source = new Source();
    try (rest) {
      try {
        passOn(source, log);
      } finally {
        ended.complete(null);
      }
      if (source.wasCutShort()) {
        // A process that escaped would die of a write that nobody reads. So read on, and drop it.
        rest.transferTo(OutputStream.nullOutputStream());
      }
    } catch (IOException e) {
      // Only what no log wants is left.
    }
  }

  private static void passOn(Source source, Consumer<String> log) {
    char[] buffer = new char[4096];
    try (Reader reader = new InputStreamReader(source, UTF_8)) {
      for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
        log.accept(new String(buffer, 0, count));
      }
    } catch (IOException e) {
      log.accept("[belfry] cannot read the output: " + e.getMessage());
    }
  }

  /**
   * A process that escaped may keep the FIFO open for ever. So once the channel is closed, this
   * gives what the FIFO holds at that moment, and ends.
   */
  private final class Source extends InputStream {
    /** Negative while the channel is open. */
    private int left = -1;

    boolean wasCutShort() {
      return left >= 0;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (!wasCutShort()) {
        try {
          return channel.read(ByteBuffer.wrap(bytes, offset, length));
        } catch (ClosedChannelException e) {
          left = rest.available();
        }
      }
      int count = left == 0 ? -1 : rest.read(bytes, offset, Math.min(length, left));
      left -= Math.max(0, count);
      return count;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }
  }
}
