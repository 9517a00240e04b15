//! String and image downloads. Each waits until it is answered; there are no rate limits.

use std::collections::BTreeMap;

use udonc_program::{Array, Str, Type, Value};
use udonc_vm::binding::{EnumOf, Output, Typed};
use udonc_vm::{Fault, FaultKind};

use crate::handle::{Ref, class};
use crate::{BehaviourId, World};

udonc_vm::markers! {
    StringDownload = "VRCSDK3StringLoadingIVRCStringDownload";
    ImageDownload = "VRCSDK3ImageIVRCImageDownload";
    ImageState = "VRCSDK3ImageVRCImageDownloadState";
    ImageError = "VRCSDK3ImageVRCImageDownloadError";
    Texture = "UnityEngineTexture2D";
}

/// Members of `VRCImageDownloadState`.
pub(crate) const PENDING: i32 = 1;
const FAILED: i32 = 2;
const COMPLETE: i32 = 3;
const UNLOADED: i32 = 4;

/// `VRCImageDownloadError.DownloadError`.
const DOWNLOAD_ERROR: i32 = 3;

const BYTES_PER_PIXEL: i32 = 4;

/// Counts the downloads of a world in the order of asking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DownloadId(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DownloadKind {
    String,
    Image,
}

/// A download that has not been answered.
#[derive(Clone)]
pub struct Download {
    pub id: DownloadId,
    pub kind: DownloadKind,
    pub url: Str,
    /// The behaviour that gets the event.
    pub receiver: Option<BehaviourId>,
    handle: Ref<class::Object>,
}

#[derive(Default)]
pub(crate) struct Downloads {
    pending: BTreeMap<DownloadId, Download>,
    requests: u64,
}

impl World {
    /// The downloads that are waiting, oldest first.
    pub fn downloads(&self) -> impl Iterator<Item = &Download> {
        self.downloads.pending.values()
    }

    /// Completes a string download, and raises `_onStringLoadSuccess`.
    pub fn answer_string(&mut self, id: DownloadId, body: &[u8]) -> Result<(), Fault> {
        let download = self.take_download(id, Some(DownloadKind::String))?;
        let bytes = Array::from_bytes(&Type::Byte, body).map_or(Value::Null, Value::Array);
        let text = Value::string(&*String::from_utf8_lossy(body));
        self.finish(&download, "_onStringLoadSuccess", &[("Result", text), ("ResultBytes", bytes)]);
        Ok(())
    }

    /// Completes an image download with a new texture, and raises `_onImageLoadSuccess`.
    pub fn answer_image(&mut self, id: DownloadId, width: i32, height: i32) -> Result<(), Fault> {
        let download = self.take_download(id, Some(DownloadKind::Image))?;
        let texture: Ref<Texture> = self.detached_handle(&Texture::ty(), None, "")?;
        texture.set("width", width.into());
        texture.set("height", height.into());
        let material = download.handle.get("Material");
        if let Some(material) = material.as_ref().and_then(Ref::<class::Object>::of) {
            material.set("mainTexture", texture.value());
        }
        let size = width.saturating_mul(height).saturating_mul(BYTES_PER_PIXEL).into();
        let results = [
            ("Result", texture.value()),
            ("State", state(COMPLETE)),
            ("Progress", 1_f32.into()),
            ("SizeInMemoryBytes", size),
        ];
        self.finish(&download, "_onImageLoadSuccess", &results);
        Ok(())
    }

    /// Raises `_onStringLoadError` or `_onImageLoadError`. `status` is that of HTTP.
    pub fn fail_download(
        &mut self,
        id: DownloadId,
        status: i32,
        message: &str,
    ) -> Result<(), Fault> {
        let (download, message) = (self.take_download(id, None)?, Value::string(message));
        match download.kind {
            DownloadKind::String => {
                self.finish(
                    &download,
                    "_onStringLoadError",
                    &[("Error", message), ("ErrorCode", status.into())],
                );
            }
            DownloadKind::Image => {
                let error = EnumOf::<ImageError>::from(DOWNLOAD_ERROR).into_value();
                let results =
                    [("ErrorMessage", message), ("Error", error), ("State", state(FAILED))];
                self.finish(&download, "_onImageLoadError", &results);
            }
        }
        Ok(())
    }

    pub(crate) fn request_download(
        &mut self,
        kind: DownloadKind,
        url: &Value,
        receiver: Option<Ref<class::EventReceiver>>,
    ) -> Ref<class::Object> {
        let ty = match kind {
            DownloadKind::String => StringDownload::ty(),
            DownloadKind::Image => ImageDownload::ty(),
        };
        let handle = Ref::<class::Object>::new(self.new_handle(&ty, None));
        handle.set("Url", url.clone());
        handle.set("UdonBehaviour", receiver.clone().into_value());
        self.downloads.requests += 1;
        let id = DownloadId(self.downloads.requests);
        let (url, receiver) = (udonc_vm::to_text(url), receiver.map(|it| it.behaviour()));
        self.downloads
            .pending
            .insert(id, Download { id, kind, url, receiver, handle: handle.clone() });
        handle
    }

    /// `Dispose`: gives up an image download, or destroys its texture.
    pub(crate) fn unload_image(&mut self, download: &Ref<class::Object>) {
        self.downloads.pending.retain(|_, pending| pending.handle != *download);
        if let Some(texture) = download.get("Result").as_ref().and_then(Ref::of) {
            self.destroy_handle(&texture);
        }
        download.set("State", state(UNLOADED));
    }

    fn take_download(
        &mut self,
        id: DownloadId,
        kind: Option<DownloadKind>,
    ) -> Result<Download, Fault> {
        let pending = &mut self.downloads.pending;
        let fits = pending.get(&id).is_some_and(|it| kind.is_none_or(|kind| it.kind == kind));
        let download = if fits { pending.remove(&id) } else { None };
        download.ok_or_else(|| FaultKind::InvalidOperation.because("no such download is waiting"))
    }

    fn finish(&mut self, download: &Download, event: &str, results: &[(&str, Value)]) {
        for (name, value) in results {
            download.handle.set(name, value.clone());
        }
        let parameter = match download.kind {
            DownloadKind::String => "IVRCStringDownload",
            DownloadKind::Image => "IVRCImageDownload",
        };
        if let Some(receiver) = download.receiver {
            self.deliver(receiver, event, &[(parameter, download.handle.value())]);
        }
    }
}

pub(crate) fn state(member: i32) -> Value {
    EnumOf::<ImageState>::from(member).into_value()
}
