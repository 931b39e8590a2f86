package dev.weir.etl.task;

import dev.weir.api.PreviewContext;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskAttemptID;

/** Connects a job's tasks to a preview. The link is serialised with the plan, so the engine does not depend on the preview's store. */
public interface PreviewLink extends Serializable {
    /** The link for the tasks of one job of the plan. */
    PreviewLink forJob(int job);

    Connection connect(TaskAttemptID attempt, Configuration configuration) throws IOException;

    /** One task attempt's connection to the preview. It is closed when the task attempt ends, whether or not it succeeded. */
    interface Connection extends Closeable {
        PreviewContext context();

        /** @param stage empty for a line about the task itself */
        void log(String stage, String message);
    }

    /** The link of a real run, which has no preview and so records nothing. */
    enum None implements PreviewLink, Connection {
        INSTANCE;

        @Override
        public PreviewLink forJob(int job) {
            return this;
        }

        @Override
        public Connection connect(TaskAttemptID attempt, Configuration configuration) {
            return this;
        }

        @Override
        public PreviewContext context() {
            return PreviewContext.DISABLED;
        }

        @Override
        public void log(String stage, String message) {}

        @Override
        public void close() {}
    }
}
