package dev.assay.client.home;

import dev.assay.client.console.ClientException;
import dev.assay.store.BlobStore;
import dev.assay.workflow.message.Text;

/** Opens a store by its location: the URL of a Kubo node's RPC API, or a folder. */
public final class Stores {
    public static final String VARIABLE = "ASSAY_STORE";

    private Stores() {}

    public static String defaultLocation(Home home) {
        return home.root().resolve("store").toString();
    }

    public static BlobStore open(String location) {
        try {
            return BlobStore.open(location);
        } catch (IllegalArgumentException e) {
            throw ClientException.badInput(VARIABLE + " must be a folder or a URL such as http://127.0.0.1:5001, not '"
                    + Text.harmless(location) + "'.");
        }
    }
}
