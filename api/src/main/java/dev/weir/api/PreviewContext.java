package dev.weir.api;

/** Tells a task whether it runs in a preview, and where to send what the preview shows. */
public interface PreviewContext {
    /** The context of a real run, which collects nothing. */
    PreviewContext DISABLED = new PreviewContext() {
        @Override
        public boolean isPreviewEnabled() {
            return false;
        }

        @Override
        public PreviewEmitter getPreviewEmitter() {
            return (key, propertyName, propertyValue) -> {};
        }
    };

    /** The answer is the same for the whole of a task. */
    boolean isPreviewEnabled();

    PreviewEmitter getPreviewEmitter();

    /** Whether a preview keeps the records of a stage. It may have been asked for those of only some stages. */
    default boolean showsRecordsOf(String stage) {
        return isPreviewEnabled();
    }
}
