package dev.assay.dataset.image;

/** Why one file gives no pixels. It is kept apart from other refusals, since all such files are named together. */
final class UnreadableImage extends Exception {
    private static final long serialVersionUID = 1L;

    UnreadableImage(String cause) {
        super(cause);
    }

    UnreadableImage(String cause, Exception origin) {
        super(cause, origin);
    }
}
