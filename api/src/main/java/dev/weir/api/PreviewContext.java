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

    /** Returns whether the task runs in a preview. The answer does not change during a task. */
    boolean isPreviewEnabled();

    /** Returns where a stage can show values of its own in a preview. Outside a preview, the emitter drops them. */
    PreviewEmitter getPreviewEmitter();

    /** Returns whether a preview keeps the records of this stage. The user may have asked a preview to show only some stages. */
    default boolean showsRecordsOf(String stage) {
        return isPreviewEnabled();
    }
}
