package dev.weir.values.io;

import dev.weir.api.io.FileSystems;
import dev.weir.values.Threads;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.RemoteIterators;

/**
 * Lists many folders at once. On a cluster each call waits for the name node, so a large input is listed with several threads, and
 * with a call for each folder and not for each file.
 */
public final class Listings implements Closeable {
    private static final int THREADS = 16;

    private final Configuration configuration;
    private final boolean withBlocks;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS, Threads.named("weir-listing"));
    private final Map<Path, Future<List<FileStatus>>> started = new HashMap<>();

    /** @param withBlocks whether each file's status is to be a {@link LocatedFileStatus}, which says where its blocks are */
    public Listings(Configuration configuration, boolean withBlocks) {
        this.configuration = configuration;
        this.withBlocks = withBlocks;
    }

    /** Starts listing, in the background, the folders that will soon be passed to {@link #entries}. */
    public void prefetch(Collection<Path> folders) throws IOException {
        for (Path folder : folders.size() > 1 ? folders : List.<Path>of()) {
            // The file system is found in this thread, which acts as the run's user.
            FileSystem system = FileSystems.of(folder, configuration);
            started.computeIfAbsent(folder, unused -> threads.submit(() -> list(folder, system)));
        }
    }

    /** Discards the prefetched listings. Call it after a change that may have made them stale. */
    public void forget() {
        started.values().forEach(listing -> listing.cancel(false));
        started.clear();
    }

    /** Returns a folder's entries, sorted by name. If the path is a file, returns just that file. */
    public List<FileStatus> entries(Path folder) throws IOException {
        Future<List<FileStatus>> listing = started.remove(folder);
        try {
            return listing == null ? list(folder, FileSystems.of(folder, configuration)) : listing.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while listing " + folder);
        }
    }

    private List<FileStatus> list(Path folder, FileSystem system) throws IOException {
        List<? extends FileStatus> entries = withBlocks
                ? RemoteIterators.toList(system.listLocatedStatus(folder))
                : List.of(system.listStatus(folder));
        return entries.stream().map(FileStatus.class::cast).sorted().toList();
    }

    /** The statuses of those of the files that exist, by folder and then by name. */
    public List<FileStatus> statuses(Collection<Path> files) throws IOException {
        Map<Path, Set<Path>> byFolder = files.stream()
                .filter(file -> !file.isRoot())
                .collect(Collectors.groupingBy(Path::getParent, TreeMap::new, Collectors.toSet()));
        // A file that is the only one wanted from its folder is looked up directly, since the folder may be large or
        // closed to this user.
        Map<Path, Set<String>> wanted = new LinkedHashMap<>();
        byFolder.forEach((folder, own) -> wanted.put(
                own.size() == 1 ? own.iterator().next() : folder,
                own.stream().map(Path::getName).collect(Collectors.toSet())));
        prefetch(wanted.keySet());
        List<FileStatus> found = new ArrayList<>();
        for (Map.Entry<Path, Set<String>> listed : wanted.entrySet()) {
            try {
                entries(listed.getKey()).stream()
                        .filter(file ->
                                listed.getValue().contains(file.getPath().getName()))
                        .forEach(found::add);
            } catch (FileNotFoundException absent) {
                // The path does not exist, so neither do the files wanted from it.
            }
        }
        return found;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
