//! Players and downloads.

use udonc_program::Value;
use udonc_world::PlayerId;

use crate::stage::{advance, assert_near, call, program, text, ty, world};

#[test]
fn only_the_local_player_is_teleported_and_the_head_follows() {
    let mut world = world();
    let guest = PlayerId(2);
    world.add_player(guest);
    for (player, x) in [(world.local_player(), 5.0), (world.value(guest), 0.0)] {
        let to = [
            player.clone(),
            Value::Vector3([5.0, 0.0, 0.0]),
            Value::Quaternion([0.0, 0.0, 0.0, 1.0]),
        ];
        call(&mut world, "PlayerApi.TeleportTo", &to);
        let head = Value::enumeration(ty("VRCSDKBaseVRCPlayerApiTrackingDataType"), 0);
        let head = call(&mut world, "PlayerApi.GetTrackingData", &[player, head]);
        assert_near(&world.property(&head, "position").unwrap(), [x, 1.6, 0.0]);
    }
}

#[test]
fn tags_are_kept_until_cleared() {
    let mut world = world();
    let tag = [world.local_player(), Value::string("team"), Value::string("red")];
    call(&mut world, "PlayerApi.SetPlayerTag", &tag);
    assert_eq!(call(&mut world, "PlayerApi.GetPlayerTag", &tag[..2]), tag[2]);
    call(&mut world, "PlayerApi.ClearPlayerTags", &tag[..1]);
    assert_eq!(call(&mut world, "PlayerApi.GetPlayerTag", &tag[..2]), Value::Null);
}

#[test]
fn a_string_download_waits_for_its_one_answer() {
    let mut world = world();
    let object = world.add_object("Loader");
    let source = ".data_start onStringLoadSuccessIVRCStringDownload: %SystemObject, null .data_end
        .code_start .export _onStringLoadSuccess _onStringLoadSuccess: NOP .code_end";
    let id = world.add_behaviour(object, &program(source)).unwrap();
    let request = [Value::Url("https://example.com/a".into()), world.value(id)];
    call(&mut world, "StringDownloader.LoadUrl", &request);
    advance(&mut world, 10.0);
    let download = world.downloads().next().unwrap().id;
    world.answer_string(download, b"hello").unwrap();
    let result = world.variable(id, "onStringLoadSuccessIVRCStringDownload").unwrap().value.clone();
    assert_eq!(text(&world.property(&result, "Result").unwrap()), "hello");
    assert!(world.fail_download(download, 404, "gone").is_err());
}

#[test]
fn an_image_lands_on_its_material_until_it_is_disposed_of() {
    let mut world = world();
    let material = world.add_asset(&ty("UnityEngineMaterial"), "Frame").unwrap();
    let (material, downloader) =
        (world.value(material), call(&mut world, "ImageDownloader.ctor", &[]));
    let request =
        [downloader, Value::Url("a.png".into()), material.clone(), Value::Null, Value::Null];
    call(&mut world, "ImageDownloader.DownloadImage", &request);
    let download = world.downloads().next().unwrap().id;
    world.answer_image(download, 64, 32).unwrap();
    let texture = world.property(&material, "mainTexture").unwrap();
    assert_eq!(world.property(&texture, "width").unwrap(), 64.into());
    call(&mut world, "ImageDownloader.Dispose", &request[..1]);
    assert_eq!(call(&mut world, "Utilities.IsValid", &[texture]), false.into());
}
