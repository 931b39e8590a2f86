package dev.weir.service.runs;

import dev.weir.etl.file.Settings;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.text.Secrets;
import dev.weir.service.history.RunLog;
import java.util.List;

/** Puts a run's notes in its log, and passes them and its progress on to whoever is watching. */
final class LoggingListener implements RunListener {
    private final RunLog log;
    private final Secrets secrets;
    private final RunListener watcher;
    private String last = "";

    LoggingListener(RunLog log, Secrets secrets, RunListener watcher) {
        this.log = log;
        this.secrets = secrets;
        this.watcher = watcher;
    }

    /** Passes on a note unless it repeats the last one, as each batch of a stream would repeat the pipeline's warnings. */
    @Override
    public synchronized void note(String message) {
        if (!message.equals(last)) {
            last = message;
            log.offer(Settings.LogLevel.INFO, message);
            watcher.note(secrets.hide(message));
        }
    }

    @Override
    public void progress(List<JobProgress> jobs) {
        watcher.progress(jobs);
    }
}
