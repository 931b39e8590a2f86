package dev.weir.values;

/** Makes threads that do not keep the process alive. */
public final class Threads {
    private Threads() {}

    public static java.util.concurrent.ThreadFactory named(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
