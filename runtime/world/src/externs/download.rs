//! `VRCStringDownloader` and `VRCImageDownloader`, and their results.

use udonc_program::{Type, Value};
use udonc_vm::Externs;
use udonc_vm::binding::{Any, Class, Output, Typed, known_type};

use super::stored;
use crate::downloads::{
    ImageDownload, ImageError, ImageState, PENDING, StringDownload, Texture, state,
};
use crate::handle::{Ref, class};
use crate::{DownloadKind, World};

udonc_vm::markers! {
    Downloader = "VRCSDK3ImageVRCImageDownloader";
    Material = "UnityEngineMaterial";
    TextureInfo = "VRCSDK3ImageTextureInfo";
}

type Url = Any<class::Url>;
type Receiver = Option<Ref<class::EventReceiver>>;

/// The property in which a downloader keeps its downloads, to dispose of them.
const DOWNLOADS: &str = "download";

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(known_type("VRCSDK3StringLoadingVRCStringDownloader"));
    class.function("LoadUrl", |world: &mut World, url: Url, receiver: Receiver| {
        world.request_download(DownloadKind::String, &url.0, receiver);
    });
    let own = [
        ("Result", Type::String),
        ("ResultBytes", Type::Byte.array_of()),
        ("Error", Type::String),
        ("ErrorCode", Type::Int32),
    ];
    results(&mut externs.class(StringDownload::ty()), own);

    downloader(&mut externs.class(Downloader::ty()));
    let class = &mut externs.class(ImageDownload::ty());
    class.method("Dispose", |world: &mut World, of: Ref<ImageDownload>| {
        world.unload_image(&of.cast())
    });
    let own = [
        ("Result", Texture::ty()),
        ("State", ImageState::ty()),
        ("Progress", Type::Single),
        ("SizeInMemoryBytes", Type::Int32),
        ("Error", ImageError::ty()),
        ("ErrorMessage", Type::String),
        ("Material", Material::ty()),
        ("TextureInfo", TextureInfo::ty()),
    ];
    results(class, own);
}

fn results<const N: usize>(class: &mut Class<'_, World>, own: [(&str, Type); N]) {
    let shared = [("Url", class::Url::ty()), ("UdonBehaviour", class::EventReceiver::ty())];
    for (name, ty) in own.into_iter().chain(shared) {
        stored::getter(class, &format!("get_{name}"), ty, || Value::Null);
    }
}

fn downloader(class: &mut Class<'_, World>) {
    class.function("ctor", |world: &mut World| {
        Ref::<Downloader>::new(world.new_handle(&Downloader::ty(), None))
    });
    class.method("DownloadImage", download_image);
    class.method("Dispose", |world: &mut World, of: Ref<Downloader>| {
        for download in of.properties.remove(DOWNLOADS).iter().filter_map(Ref::of) {
            world.unload_image(&download);
        }
    });
}

fn download_image(
    world: &mut World,
    by: Ref<Downloader>,
    url: Url,
    material: Option<Ref<Material>>,
    receiver: Receiver,
    info: Option<Any<TextureInfo>>,
) -> Ref<ImageDownload> {
    let download = world.request_download(DownloadKind::Image, &url.0, receiver);
    download.set("Material", material.into_value());
    download.set("TextureInfo", info.into_value());
    download.set("State", state(PENDING));
    by.properties.set(DOWNLOADS, &[download.serial.into()], download.value());
    download.cast()
}
