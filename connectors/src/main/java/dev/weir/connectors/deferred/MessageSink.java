package dev.weir.connectors.deferred;

import dev.weir.api.Destroyable;
import dev.weir.api.event.Event;
import dev.weir.api.io.EventWriter;
import java.io.IOException;
import java.util.function.Consumer;

/** A sink that sends each record to a broker as one message. */
public interface MessageSink extends DeferredSink {
    /** A connection to the broker, in the driver. */
    interface Producer extends Destroyable {
        /** @param id stays the same when the message is sent again after a crash, so that consumers can drop duplicates */
        void send(Event event, String id) throws IOException;

        /** Waits until the broker has stored every message that was sent, and throws if it has not. */
        void flush() throws IOException;
    }

    Producer connect(Staging staging) throws IOException;

    @Override
    default EventWriter deliver(Staging staging, Consumer<String> notes) throws IOException {
        Producer producer = connect(staging);
        class Sending implements EventWriter, Destroyable {
            private long sent;

            @Override
            public void write(Event event) throws IOException {
                producer.send(event, staging.runId() + "/" + staging.folder().getName() + "/" + sent++);
            }

            @Override
            public void finish() throws IOException {
                producer.flush();
            }

            @Override
            public void destroy() throws IOException {
                producer.destroy();
            }
        }
        return new Sending();
    }
}
